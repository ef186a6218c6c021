belfry_layer(
  PUBLIC belfry::api absl::statusor
  PRIVATE absl::strings Boost::headers JsonCpp::JsonCpp OpenSSL::SSL Threads::Threads)
belfry_embed_files(belfry_http pages ${PROJECT_SOURCE_DIR}/web *)
