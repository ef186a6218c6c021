#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "faults/disk.h"

namespace belfry::faults {

// One run on a new database: a game, watchers and backups on a whole shard, through faults and
// restarts. It has no sockets, no threads and no real clock, so it is deterministic.
struct RunConfig {
  struct OneFault {
    Fault fault;
    int64_t step;
  };

  uint32_t seed = 0;
  int moves = 150;
  bool random_faults = true;
  std::optional<OneFault> fault;  // Steps count from the making of the database.
  bool disk_drops_syncs = false;
};

struct RunResult {
  std::string violation;  // The first violated guarantee. Empty if there was none.
  std::string trace;      // A line for each move.
  std::map<std::string, int64_t> counts;
};

RunResult RunWithFaults(const RunConfig& config);

}  // namespace belfry::faults
