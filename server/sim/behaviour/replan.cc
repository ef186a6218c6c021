#include "sim/behaviour/replan.h"

#include <algorithm>
#include <vector>

#include "sim/behaviour/excuses.h"
#include "sim/behaviour/state_machine.h"

namespace belfry::sim {
namespace {

struct DueBefore {
  NpcIndex npc;
  Point point;
  GameTime start;
};

}  // namespace

void Replan(SimState& state, absl::FunctionRef<void()> change) {
  // Any other NPC stands at the spot of an entry that has started, and decides at once.
  std::vector<DueBefore> busy_or_early;
  for (const NpcIndex index : state.roster().by_id()) {
    const Npc& npc = state.npcs[index];
    if (npc.state == State::kAtPlace && (npc.deadline <= state.now || npc.driver == Driver::kGame))
      continue;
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
    Npc& npc = state.npcs[index];
    if (npc.state == State::kAtPlace) npc.excused = true;
    npc.stay = {};
    Reconsider(state, index);
  }
  FinishInstant(state);
}

}  // namespace belfry::sim
