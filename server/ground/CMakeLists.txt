pkg_check_modules(polyclipping REQUIRED IMPORTED_TARGET polyclipping)

belfry_layer(PUBLIC belfry::base absl::function_ref absl::statusor
             PRIVATE absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::strings
                     Boost::headers PkgConfig::polyclipping)
