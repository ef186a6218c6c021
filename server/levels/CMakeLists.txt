belfry_layer(PUBLIC belfry::ground)
