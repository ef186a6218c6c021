belfry_layer(PUBLIC belfry::messages belfry::sim PRIVATE absl::str_format)
