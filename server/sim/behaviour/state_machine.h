#pragma once

#include <optional>
#include <vector>

#include "sim/behaviour/decision.h"

// The event loop of the simulation, and the state machine that moves an NPC between `at_place`,
// `walking`, `hurrying` and `talking`.
namespace belfry::sim {

// Handles every event up to and including `time`. Within one millisecond the clock's flags change
// first. Then come the NPCs' own events, the ends of orders, raids and removals, the moves in
// queues, the allocation of seats, and last what followers do about all that.
void RunTo(SimState& state, GameTime time);

// Handles what a command has made due in the present millisecond.
inline void FinishInstant(SimState& state) { RunTo(state, state.now); }

// Does whatever the NPC should do now, and schedules its next event. It is idempotent, so every
// event and command can end with it, and no interruption has to remember what to go back to.
void Reconsider(SimState& state, NpcIndex index);
void ReconsiderAll(SimState& state, std::vector<NpcIndex> npcs);

// Has an NPC that stands decide, and act on that as soon as seats are allocated.
void FollowDueEntry(SimState& state, NpcIndex index);

// Acts on a decision. One that serves goes on talking for as long as it is due to serve there.
void CarryOut(SimState& state, NpcIndex index, const Decision& decision);

// Lets an NPC that no talk holds any longer take up the rest of its walk, or whatever is due.
void ResumeAfterTalk(SimState& state, NpcIndex index);

// If a walk of this long would make the NPC late for an order, it goes for that instead.
bool YieldsToOrder(SimState& state, NpcIndex index, GameDuration walk, const Spot& goal);

// An NPC that has just set off will make no other choice until `next_set_off`, if nothing changes.
void SkipDecisionOnArrival(const SimState& state, Npc& npc, GameTime next_set_off);

// An NPC that stands away from the spot that it has chosen sets off for it by `trip`. If the walk
// takes no time, it is there in the same step, and if it is cut off, it waits. Any talk is over.
void ActOn(SimState& state, NpcIndex index, const Decision& decision, Trip trip);

// Puts the NPC on the spot that it has chosen. That is a transition, unless nothing visible
// changes.
void Stand(SimState& state, NpcIndex index, const Decision& decision, State standing,
           std::optional<Cause> cause = {});

// Makes the chosen plan, spot and seat the NPC's goal. Returns whether a watcher could tell.
bool TakeUp(SimState& state, NpcIndex index, const Decision& decision);

// For an NPC that has just taken up a plan where it stands. If it got there without a walk, it
// chooses again a millisecond later. `instant_moves` counts such moves in a row, this one included.
void ScheduleNextDecision(SimState& state, NpcIndex index, int instant_moves,
                          GameTime next_set_off);

}  // namespace belfry::sim
