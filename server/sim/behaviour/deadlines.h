#pragma once

#include "sim/behaviour/decision.h"

namespace belfry::sim {

// When a walk that the NPC is about to begin should end. That is the start of what it is for,
// unless the NPC has an excuse, an `until` has kept it, or it only keeps its place in an area or
// beside a leader. It is long ago if the NPC is told to hurry.
GameTime DeadlineFor(const SimState& state, NpcIndex index, const Decision& decision,
                     const Trip& trip, bool is_hop);

}  // namespace belfry::sim
