#pragma once

#include "sim/state/sim_state.h"

// What a walk that has begun does when ways open or close, or the map is edited.
namespace belfry::sim {

enum class WayChange : uint8_t { kClosure, kMapEdited };

// A walker takes the best open route from where it is, at the pace that it has. If there is none,
// it gives up its walk. The same holds for a walk that a talk has frozen. Reconsider must follow.
void ReviewWalk(SimState& state, NpcIndex index, WayChange change);

// The same for everyone.
void ReviewWalks(SimState& state, WayChange change);

// A walker heads for another stop close to its goal, at the pace that it has.
void TurnTo(SimState& state, NpcIndex index, const Stop& stop);

// For an NPC's event at a midnight at which ways change: what Replan does for a change of flags.
// Reconsider must follow.
void AdaptToNewDay(SimState& state, NpcIndex index);

}  // namespace belfry::sim
