#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/behaviour/detours.h"
#include "sim/reload/reload_plan.h"

// Hot reload: migrating a running simulation to edited content.
namespace belfry::sim {

// Whom a reload has concerned. Each list is in order of id, and has only its first items.
struct ReloadReport {
  static constexpr size_t kMostListed = 1000;

  // An NPC that is now due at another spot, and the markers of the two.
  struct Move {
    std::string npc_id;
    std::string from;
    std::string to;
  };

  std::vector<Move> moved;
  std::vector<std::string> added;
  std::vector<std::string> removed;
  size_t moved_count = 0;
  size_t added_count = 0;
  size_t removed_count = 0;
};

// The NPCs that must decide again, in order of id. Unset if there are more than `most`.
std::optional<std::vector<NpcIndex>> DependentsOf(const SimState& state, const ReloadPlan& plan,
                                                  size_t most);

// Translates every index to the new world, adds and removes NPCs, and replans. Nobody teleports.
// For a local edit, the cost follows the NPCs concerned.
ReloadReport MigrateToWorld(SimState& state, ReloadPlan& plan);

// Translates only the records of some NPCs, and the seats, for them to be copied to a simulation
// that has been migrated and has the roster `after`. `state` is of no other use afterwards.
void TranslateForCopying(SimState& state, const ContentEdit& edit, const Roster& after,
                         std::span<const NpcIndex> npcs);

// How an edit has the walks reviewed, if it changes the map. Where nothing can bar a way, a walk is
// finished on the roads that it began on.
std::optional<WayChange> WayChangeOf(const ContentEdit& edit);

}  // namespace belfry::sim
