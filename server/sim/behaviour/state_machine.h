#pragma once

#include <optional>
#include <vector>

#include "sim/behaviour/decision.h"

// The event loop of the simulation, and the state machine that moves an NPC between `at_place`,
// `walking`, `hurrying` and `talking`.
namespace belfry::sim {

// Handles every event up to and including `time`. Within one millisecond the NPCs' own events come
// first, then orders and raids expire, and then seats are allocated.
void RunTo(SimState& state, GameTime time);

// Handles what a command has made due in the present millisecond.
inline void FinishInstant(SimState& state) { RunTo(state, state.now); }

// Does whatever the NPC should do now, and schedules its next event. It is idempotent, so every
// event and command can end with it, and no interruption has to remember what to go back to.
void Reconsider(SimState& state, NpcIndex index);
void ReconsiderAll(SimState& state, std::vector<NpcIndex> npcs);

// An NPC that stands away from the spot that it has chosen sets off for it by `trip`. If the walk
// takes no time, it is there in the same step, and if it is cut off, it waits. Any talk is over.
void ActOn(SimState& state, NpcIndex index, const Decision& decision, Trip trip);

// Puts the NPC on the spot that it has chosen. That is a transition, unless nothing visible
// changes.
void Stand(SimState& state, NpcIndex index, const Decision& decision, State standing,
           std::optional<Cause> cause = {});

// Makes the chosen plan, spot and seat the NPC's goal. Returns whether a watcher could tell.
bool TakeUp(SimState& state, NpcIndex index, const Decision& decision);

}  // namespace belfry::sim
