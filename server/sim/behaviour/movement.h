#pragma once

#include "sim/state/sim_state.h"

// Starting, stopping and ending walks, and choosing their pace.
namespace belfry::sim {

// The walk from where the NPC stands to `spot`.
Trip TripTo(const SimState& state, NpcIndex index, const Spot& spot);

// Starts or resumes the NPC's walk. It hurries if it would be late, and keeps that pace until it
// stops.
void SetOff(SimState& state, NpcIndex index);

// The same at a given pace.
void SetOffAt(SimState& state, NpcIndex index, State pace);

// Freezes a moving NPC where it is, and keeps the rest of its walk. The caller must then give it a
// state in which it stands, or set it off again.
void Halt(SimState& state, NpcIndex index);

// Forgets the walk of an NPC that stands.
void DropWalk(SimState& state, NpcIndex index);

// Ends the walk at its goal.
void Arrive(SimState& state, NpcIndex index);

}  // namespace belfry::sim
