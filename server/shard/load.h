#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <vector>

#include "shard/ledger.h"
#include "shard/options.h"
#include "sim/simulation.h"
#include "store/database.h"

namespace belfry::shard {

// A world as a new run of the shard finds it.
struct Loaded {
  std::unique_ptr<store::Database> database;
  int64_t epoch = 0;
  store::ClockRecord clock;
  Ledger ledger;
  std::unique_ptr<sim::Simulation> simulation;

  std::vector<Ledger::Record> expired;  // Still in the database.
  bool places_outdated = false;         // Loading again from them might give another world.
};

// Opens the database, or starts a new world in it, and rebuilds every walk.
absl::StatusOr<Loaded> Load(const std::shared_ptr<const sim::World>& world, const Options& options);

}  // namespace belfry::shard
