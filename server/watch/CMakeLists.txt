belfry_part(
  SOURCES area.cc describe.cc watcher.cc watchers.cc
  PUBLIC belfry::messages belfry::sim absl::flat_hash_set absl::status)
