belfry_layer(
  PUBLIC belfry::ground absl::flat_hash_map absl::flat_hash_set absl::inlined_vector
  PRIVATE Boost::headers)
