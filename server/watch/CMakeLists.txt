belfry_layer(PUBLIC belfry::codec PRIVATE belfry::social)
