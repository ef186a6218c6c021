belfry_layer(
  APART mesh tree
  PUBLIC belfry::ground
  PRIVATE absl::strings Boost::headers PkgConfig::libzstd pugixml::pugixml ZLIB::ZLIB)
