belfry_layer(
  PUBLIC belfry::content absl::flat_hash_map absl::flat_hash_set absl::function_ref
  PRIVATE absl::int128)
