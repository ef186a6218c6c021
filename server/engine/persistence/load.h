#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <vector>

#include "engine/commands/direction_table.h"
#include "engine/options.h"
#include "sim/simulation.h"
#include "store/database.h"

namespace belfry::engine {

// The state recovered from the database at startup.
struct Loaded {
  std::unique_ptr<store::Database> database;
  int64_t epoch = 0;
  store::ClockRecord clock;
  DirectionTable direction_table;
  std::unique_ptr<sim::Simulation> simulation;

  std::vector<DirectionTable::Record> expired;  // Still in the database.
  bool places_outdated = false;                 // The saved places must be rewritten.
};

// Opens the database, or starts a new world in it, and rebuilds every walk.
absl::StatusOr<Loaded> Load(const std::shared_ptr<const sim::World>& world, const Options& options);

}  // namespace belfry::engine
