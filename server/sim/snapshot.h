#pragma once

#include <absl/container/btree_map.h>

#include <optional>
#include <vector>

#include "sim/simulation.h"

// Saving a simulation for a restart, and restoring it.
namespace belfry::sim {

// What only a few NPCs have, and so is kept apart from their places.
struct SavedExtras {
  std::optional<HeldSeat> seat;
  Refusals refusals;
  Assignment assignment;
  std::vector<Serial> raids;
};

// What is kept of a simulation over a restart. Its places may be from different times.
struct Snapshot {
  GameTime last_jump;
  // One for each NPC. One without a place is brought forward from the last jump.
  std::vector<std::optional<SavedPlace>> places;
  absl::btree_map<NpcIndex, SavedExtras> extras;
  Absences absences;
};

SavedPlace PlaceToSave(const SimState& state, NpcIndex index);
SavedExtras ExtrasToSave(const SimState& state, NpcIndex index);

// Replays each NPC from its saved place to `now`, which rebuilds the walks. `context` was made with
// `directions`.
Simulation Restore(ScheduleContext context, const Directions& directions, const Snapshot& snapshot,
                   GameTime now);

}  // namespace belfry::sim
