belfry_part(
  SOURCES health.cc server.cc
  PUBLIC absl::statusor
  PRIVATE belfry::stubs Boost::headers Threads::Threads)
