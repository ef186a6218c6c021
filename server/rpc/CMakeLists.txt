belfry_part(
  SOURCES address.cc listening.cc sender.cc server.cc services.cc status.cc watch_stream.cc
  PUBLIC belfry::shard
  PRIVATE belfry::stubs absl::synchronization Boost::headers gRPC::grpc++_reflection spdlog::spdlog)
