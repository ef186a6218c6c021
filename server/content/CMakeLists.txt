belfry_part(
  SOURCES time.cc world.cc
  PUBLIC absl::strings
  PRIVATE absl::str_format JsonCpp::JsonCpp)
