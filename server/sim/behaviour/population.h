#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/behaviour/dependents.h"

// Adding and removing NPCs, for spawns and for reloads.
namespace belfry::sim {

// One that has an Absence comes back where it stood. Any other lands as in a jump. Returns
// their indices, in order of id.
std::vector<NpcIndex> AddNpcs(SimState& state, std::span<const RosterEntry> entries);

void RemoveNpcs(SimState& state, std::span<const NpcIndex> npcs);

// The first part of AddNpcs: it gives them empty records, and returns their indices in order of id.
std::vector<NpcIndex> Enrol(SimState& state, std::span<const RosterEntry> entries);

ChangedInputs InputsOf(std::span<const RosterEntry> entries);
ChangedInputs InputsOf(const Roster& roster, std::span<const NpcIndex> npcs);

// These two are the game's, and have the NPCs react that name those who come or go. One that is
// removed comes back at `until`.
void SpawnNpcs(SimState& state, std::span<const RosterEntry> entries);
void DespawnNpcs(SimState& state, std::span<const NpcIndex> npcs, GameTime until);

// Ends the removals that have run out, and returns the NPCs to spawn.
std::vector<RosterEntry> TakeReturning(SimState& state);

}  // namespace belfry::sim
