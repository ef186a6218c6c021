#include "sim/behaviour/replan.h"

#include <algorithm>
#include <vector>

#include "sim/behaviour/detours.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/state_machine.h"

namespace belfry::sim {
namespace {

struct DueBefore {
  NpcIndex npc;
  Point point;
  GameTime start;
};

// In a replay, an NPC does not exist before the time at which it was saved.
bool IsConcerned(const SimState& state, const Dependents& dependents, NpcIndex index) {
  const Person& person = state.roster()[index];
  const Npc& npc = state.npcs[index];
  return npc.exists() && (dependents.Includes(person) || npc.driver != Driver::kTimetable ||
                          !state.drivers.OrdersOf(person).empty());
}

}  // namespace

void Replan(SimState& state, const Dependents& dependents, absl::FunctionRef<void()> change) {
  // Any other NPC stands at the spot of an entry that has started, and decides at once.
  std::vector<DueBefore> busy_or_early;
  for (const NpcIndex index : state.roster().by_id()) {
    const Npc& npc = state.npcs[index];
    if (npc.state == State::kAtPlace && (npc.deadline <= state.now || npc.driver == Driver::kGame))
      continue;
    if (!IsConcerned(state, dependents, index)) continue;
    const Appointment due = DueAppointment(state, index);
    busy_or_early.push_back({index, due.stop.spot.point, due.start});
  }
  change();
  for (const auto& [index, point, start] : busy_or_early) {
    if (!state.roster().Has(index)) continue;
    const Appointment due = DueAppointment(state, index);
    if (due.stop.spot.point == point) continue;
    ExtendExcuse(state, index, std::max(start, due.start));
  }
  for (const NpcIndex index : state.roster().by_id()) {
    if (!IsConcerned(state, dependents, index)) continue;
    Npc& npc = state.npcs[index];
    // A flag that the clock sets at midnight comes before the NPC's event, which this replaces.
    if (npc.next_event == state.now && state.context.WaysChangeAt(state.now)) {
      AdaptToNewDay(state, index);
    }
    if (npc.state == State::kAtPlace) ExcuseNextWalk(state, index);
    npc.stay = {};
    if (npc.depends_on_leader) state.follows.Outdate(index);
    Reconsider(state, index);
  }
  FinishInstant(state);
}

}  // namespace belfry::sim
