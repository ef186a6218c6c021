belfry_part(
  SOURCES address.cc server.cc services.cc status.cc watch_stream.cc
  PUBLIC belfry::shard
  PRIVATE belfry::stubs Boost::headers gRPC::grpc++_reflection spdlog::spdlog)
