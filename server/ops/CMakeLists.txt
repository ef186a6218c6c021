belfry_part(
  SOURCES log.cc metrics.cc
  PRIVATE belfry::content belfry::messages absl::strings absl::time gRPC::gpr JsonCpp::JsonCpp
          PkgConfig::prometheus spdlog::spdlog)
