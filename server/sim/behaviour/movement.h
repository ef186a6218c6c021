#pragma once

#include "sim/state/sim_state.h"

// Starting, stopping and ending walks, and choosing their pace.
namespace belfry::sim {

// The walk from where the NPC stands to `spot`.
Trip TripTo(const SimState& state, NpcIndex index, const Spot& spot);

// The same for an appointment, which may be a wanderer's hop.
Trip TripFor(const SimState& state, NpcIndex index, const Appointment& due);

void SetGoal(Npc& npc, const Stop& stop);

// How long a walk would take at normal speed that takes `time` at this pace.
GameDuration NormalTimeOf(GameDuration time, State pace, const content::Tuning& tuning);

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

// Gives up a walk, under way or frozen, where the NPC is.
void StopWalking(SimState& state, NpcIndex index);

// Ends the walk at its goal.
void Arrive(SimState& state, NpcIndex index);

}  // namespace belfry::sim
