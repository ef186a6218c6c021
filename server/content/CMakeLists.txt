belfry_layer(
  APART json level
  PUBLIC belfry::base belfry::ground belfry::levels belfry::pathfinding absl::flat_hash_map absl::strings
  PRIVATE absl::algorithm_container absl::flat_hash_set absl::str_format Boost::headers JsonCpp::JsonCpp PkgConfig::libre2
          PkgConfig::utf8proc)
