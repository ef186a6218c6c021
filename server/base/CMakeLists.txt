belfry_layer(
  PUBLIC Boost::headers
  PRIVATE absl::random_random absl::str_format absl::strings Boost::context PkgConfig::utf8proc Threads::Threads)
