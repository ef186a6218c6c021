#pragma once

#include <optional>
#include <vector>

#include "sim/state/sim_state.h"

// Where an NPC should be, given its driver, the seats, its leaders and the open ways. Nothing here
// changes the state.
namespace belfry::sim {

// What an NPC has chosen, before it acts on that.
struct Decision {
  Appointment appointment;
  GameTime task_start;
  std::vector<MarkerIndex> refused_at;  // The markers that had no seat for it.
  bool contested = false;               // The choice depends on who else wants a seat.
  bool meets_later = false;  // The stop is beside where the leader's timetable will have it.
  Leaders leaders;           // All that it has tried to follow.
  std::optional<Following> following;
};

// What its present driver asks of the NPC at `time`, with every seat taken as free.
Slot SlotAt(const SimState& state, NpcIndex index, GameTime time, EntryLookup lookup);

// The same with the seats and the leaders as they are now. Closed ways are judged from where the
// NPC will next be free or, for the entry in force, at which a jump puts it, from its home. With no
// way to any plan or to its home, the appointment has the spot that it is cut off from.
Decision Decide(const SimState& state, NpcIndex index, GameTime time, EntryLookup lookup);

// Planner::ObstacleTo for a task of the NPC's, with the leaders as they are now.
Obstacle ObstacleTo(const SimState& state, NpcIndex index, const Plan& plan, const Task& task);

inline Appointment DueAppointment(const SimState& state, NpcIndex index) {
  return Decide(state, index, state.now, EntryLookup::kDue).appointment;
}

// The spot at which the NPC is due now.
inline Spot DueSpot(const SimState& state, NpcIndex index) {
  return DueAppointment(state, index).stop.spot;
}

}  // namespace belfry::sim
