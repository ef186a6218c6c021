#pragma once

#include <optional>
#include <vector>

#include "sim/state/sim_state.h"

// Handing an NPC over between its timetable, orders, raids and the game.
namespace belfry::sim {

// Gives the NPC to the strongest driver that applies, and returns whether that is a change.
// `next_free` is that of a walk which it is about to begin.
bool TakeStrongestDriver(SimState& state, NpcIndex index, const std::optional<NextFree>& next_free);

// The same, but it leaves alone one that the game controls, or that nothing else could drive.
inline bool ReviewDriver(SimState& state, NpcIndex index,
                         const std::optional<NextFree>& next_free = {}) {
  if (state.npcs[index].driver == Driver::kGame || !state.MayBeDirected(index)) return false;
  return TakeStrongestDriver(state, index, next_free);
}

// The NPC drops its walk and stands where it is. Only a raid or the game ends its talk.
void ChangeDriver(SimState& state, NpcIndex index, Assignment assignment);

// Removes every order and raid that has expired by now, all at once so that no NPC switches from
// one of them to another. Returns the NPCs that they applied to.
std::vector<NpcIndex> RemoveExpired(SimState& state);

}  // namespace belfry::sim
