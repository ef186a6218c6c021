#pragma once

#include <span>

#include "sim/state/sim_state.h"

// Adding and removing NPCs, for spawns and for reloads.
namespace belfry::sim {

// One that has an Absence comes back where it stood. Any other lands as in a jump.
void AddNpcs(SimState& state, std::span<const RosterEntry> entries);

void RemoveNpcs(SimState& state, std::span<const NpcIndex> npcs);

}  // namespace belfry::sim
