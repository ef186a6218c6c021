belfry_layer(PUBLIC belfry::messages belfry::sim absl::statusor PRIVATE belfry::social absl::cord)
