belfry_layer(PRIVATE belfry::base belfry::messages absl::strings absl::time JsonCpp::JsonCpp
                     PkgConfig::prometheus spdlog::spdlog)
