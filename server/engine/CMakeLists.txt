belfry_layer(
  PUBLIC belfry::llm belfry::social belfry::store belfry::watch absl::node_hash_map
  PRIVATE spdlog::spdlog)
target_compile_definitions(belfry_engine PUBLIC BELFRY_VERSION="${PROJECT_VERSION}")
