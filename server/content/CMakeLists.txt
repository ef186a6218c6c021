belfry_layer(
  PUBLIC belfry::base absl::strings
  PRIVATE absl::algorithm_container absl::str_format Boost::headers JsonCpp::JsonCpp)
