belfry_layer(PUBLIC belfry::nav absl::btree absl::inlined_vector PRIVATE Boost::headers)
