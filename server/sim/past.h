#pragma once

#include <absl/container/btree_map.h>

#include <optional>
#include <string>
#include <vector>

#include "sim/drivers.h"
#include "sim/seats.h"

// What is kept of a simulation over a restart. Walks are rebuilt from this.
namespace belfry::sim {

// A rebuilt walk that is no longer than this is the same walk, and ends at the same time.
struct OnTime {
  GameTime arrival;
  int64_t length_left = 0;
};

struct SavedPlace {
  GameTime as_of;
  Spot place;
  Footing at;
  std::optional<OnTime> on_time;  // Only for one that walks to its due spot and is not late.
  bool excused = false;           // It will not be late for the walk that it has to make.
};

// What few NPCs have, and so is kept apart from their places.
struct Ties {
  std::optional<HeldSeat> seat;
  Refusals refusals;
  Duty duty;
  std::vector<Serial> raids;
};

// What is kept of an NPC that has left the content, until it comes back.
struct Absence {
  std::optional<SavedPlace> place;  // Unset if the clock has jumped since.
  std::vector<Serial> raids;        // Those that had caught it.
};
using Absences = absl::btree_map<std::string, Absence>;  // By NPC id.

struct Past {
  GameTime last_jump;
  // One for each NPC. One without a place is brought forward from the last jump.
  std::vector<std::optional<SavedPlace>> places;
  absl::btree_map<NpcIndex, Ties> ties;
  Absences absences;
};

}  // namespace belfry::sim
