belfry_layer(PUBLIC belfry::base absl::function_ref absl::statusor)
