belfry_layer(
  PUBLIC belfry::access belfry::ops absl::statusor
  PRIVATE belfry::stubs absl::strings Boost::headers JsonCpp::JsonCpp OpenSSL::SSL Threads::Threads)
belfry_embed_files(belfry_http pages ${PROJECT_SOURCE_DIR}/web *)
