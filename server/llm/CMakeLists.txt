belfry_layer(
  PUBLIC absl::statusor
  PRIVATE belfry::content absl::random_random absl::strings CURL::libcurl JsonCpp::JsonCpp
          spdlog::spdlog Threads::Threads)
