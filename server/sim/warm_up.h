#pragma once

#include <span>

#include "sim/simulation.h"

// Finding routes ahead of a change that makes every NPC decide at once. Each call does about a
// millisecond of that, returns whether any is left, and changes no result.
namespace belfry::sim {

// For the ways that will be closed once these flags are toggled.
bool PrepareForFlags(const Simulation& simulation, std::span<const FlagIndex> toggled);

// For saving where every walker is, which takes the points of its route. `next` is the index to go
// on from, and starts at 0.
bool PrepareToSaveWalkers(const Simulation& simulation, NpcIndex& next);

// For the closed ways of the next day, if they differ and it is about to begin.
bool PrepareForMidnight(const Simulation& simulation);

}  // namespace belfry::sim
