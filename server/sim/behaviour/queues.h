#pragma once

#include "sim/state/sim_state.h"

// Markers whose seats are a line.
namespace belfry::sim {

// Has everyone move up in each line whose seats have changed hands. One who is talking keeps its
// place, and those behind wait for it. One who has just taken the last place goes ahead of those
// who are still on their way for a later entry.
void MoveUpQueues(SimState& state);

}  // namespace belfry::sim
