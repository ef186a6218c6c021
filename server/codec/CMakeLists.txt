belfry_layer(
  PUBLIC belfry::messages belfry::sim absl::statusor
  PRIVATE belfry::levels belfry::social absl::cord)
