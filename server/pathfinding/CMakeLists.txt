belfry_layer(PUBLIC belfry::ground absl::flat_hash_map PRIVATE absl::strings Boost::headers)
