#pragma once

#include "sim/behaviour/decision.h"
#include "sim/state/sim_state.h"

// How a leader and those who are with it react to one another. A talk with any of them holds all:
// each that would walk is `talking` instead, with no talker of its own.
namespace belfry::sim {

// Whether a talk with a follower that is with it, at any remove, keeps the NPC from a walk for
// `act`.
bool IsHeldByFollowers(const SimState& state, NpcIndex index, const Act& act);

// Stops the NPC where it is, for a talk of its own or of a companion's.
void HoldStill(SimState& state, NpcIndex index);

// Holds an NPC that would set off for `due` while a follower's talk goes on. Returns whether it
// did.
bool WaitIfHeldByFollowers(SimState& state, NpcIndex index, const Appointment& due);

// Has the NPC stop, resume or decide again, after a change to a companion or the end of its talk.
void ReviewCompanion(SimState& state, NpcIndex index);

// The same for all in SimState::companions_to_review.
void ReviewCompanions(SimState& state);

}  // namespace belfry::sim
