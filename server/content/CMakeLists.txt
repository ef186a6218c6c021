belfry_layer(
  PUBLIC belfry::base belfry::ground belfry::levels belfry::pathfinding absl::strings
  PRIVATE absl::algorithm_container absl::str_format Boost::headers JsonCpp::JsonCpp PkgConfig::libre2
          PkgConfig::utf8proc)
