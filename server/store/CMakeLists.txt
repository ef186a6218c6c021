include(${PROJECT_SOURCE_DIR}/cmake/embed_migrations.cmake)
belfry_embed_migrations(${CMAKE_CURRENT_BINARY_DIR}/generated/migrations.inc)

belfry_layer(
  PUBLIC absl::function_ref absl::statusor SQLite::SQLite3
  PRIVATE belfry::messages absl::cleanup absl::strings OpenSSL::Crypto spdlog::spdlog)
target_include_directories(belfry_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
