belfry_layer(
  PUBLIC belfry::access belfry::engine belfry::insight belfry::ops
  PRIVATE absl::str_format)
# No code refers to a file of services alone, so the linker would leave out its descriptors.
target_sources(belfry_api INTERFACE $<TARGET_OBJECTS:belfry_api_messages>)
