belfry_layer(PRIVATE absl::random_random absl::str_format absl::strings Boost::context PkgConfig::utf8proc
                     Threads::Threads)
