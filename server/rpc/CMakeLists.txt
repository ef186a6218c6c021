belfry_layer(
  PUBLIC belfry::api
  PRIVATE belfry::stubs absl::synchronization Boost::headers gRPC::grpc++_reflection spdlog::spdlog)
