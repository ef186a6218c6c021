belfry_part(
  SOURCES connect.cc connection.cc fault.cc guard.cc pages.cc porter.cc probes.cc server.cc
          upstream.cc wire.cc
  PUBLIC belfry::access belfry::ops absl::statusor
  PRIVATE belfry::stubs absl::strings Boost::headers JsonCpp::JsonCpp OpenSSL::SSL Threads::Threads)
belfry_embed_files(belfry_http pages ${PROJECT_SOURCE_DIR}/web *)
