belfry_part(
  SOURCES address.cc admin_service.cc audit.cc call.cc director_service.cc door.cc gate.cc
          gateway.cc health.cc listening.cc player_rules.cc sender.cc server.cc status.cc streams.cc
          watch_stream.cc world_service.cc
  PUBLIC belfry::access belfry::ops belfry::shard
  PRIVATE belfry::stubs absl::synchronization Boost::headers gRPC::grpc++_reflection spdlog::spdlog)
# No code refers to a file of services alone, so the linker would leave out its descriptors.
target_sources(belfry_rpc INTERFACE $<TARGET_OBJECTS:belfry_api_messages>)
