belfry_layer(PUBLIC belfry::messages belfry::sim PRIVATE belfry::codec absl::str_format)
