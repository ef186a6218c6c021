#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "faults/disk.h"

namespace belfry::faults {

// One life of a database: a game, its audience and its backups on a whole shard, through faults and
// restarts. It has no sockets, no threads and no real clock, so the same plan does the same again.
struct Trial {
  struct OneFault {
    Fault fault;
    int64_t step;
  };

  uint32_t seed = 0;
  int moves = 150;
  bool random_faults = true;
  std::optional<OneFault> fault;  // Steps count from the making of the database.
  bool disk_lies = false;
};

struct Verdict {
  std::string broken;  // The first promise that was not kept. Empty if all were.
  std::string story;   // A line for each move.
  std::map<std::string, int64_t> counts;
};

Verdict Judge(const Trial& trial);

}  // namespace belfry::faults
