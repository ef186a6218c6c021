#pragma once

#include <absl/status/statusor.h>

#include <memory>

#include "shard/options.h"
#include "sim/simulation.h"
#include "store/database.h"

namespace belfry::shard {

// A world as a new run of the shard finds it.
struct Loaded {
  std::unique_ptr<store::Database> database;
  store::Saved saved;
  std::unique_ptr<sim::Simulation> simulation;
};

// Opens the database, or starts a new world in it, and rebuilds every walk.
absl::StatusOr<Loaded> Load(const sim::World& world, const Options& options);

}  // namespace belfry::shard
