belfry_layer(PUBLIC belfry::ground PRIVATE absl::strings)
