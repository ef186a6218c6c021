#include "sim/behaviour/replan.h"

#include <algorithm>
#include <utility>

#include "sim/behaviour/decision.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/state_machine.h"

namespace belfry::sim {

void ExcuseIfMoved(SimState& state, const DueBefore& before) {
  const Appointment due = DueAppointment(state, before.npc);
  if (due.stop.spot.point == before.point) return;
  ExtendExcuse(state, before.npc, std::max(before.start, due.start));
}

// In a replay, an NPC does not exist before the time at which it was saved.
Replan::Replan(SimState& state, std::vector<NpcIndex> concerned)
    : state_(state), concerned_(std::move(concerned)) {
  for (const NpcIndex index : concerned_) {
    const Npc& npc = state.npcs[index];
    // Any other stands at the spot of an entry that has started, and decides at once.
    const bool is_busy_or_early =
        npc.state != State::kAtPlace || (npc.deadline > state.now && npc.driver != Driver::kGame);
    if (npc.exists() && is_busy_or_early) {
      const Appointment due = DueAppointment(state, index);
      busy_or_early_.push_back({index, due.stop.spot.point, due.start});
    }
    state.slots.Forget(index);
  }
}

void Replan::ForgetRemoved() {
  const Roster& roster = state_.roster();
  std::erase_if(concerned_, [&](NpcIndex index) { return !roster.Has(index); });
  std::erase_if(busy_or_early_, [&](const DueBefore& each) { return !roster.Has(each.npc); });
}

void Replan::Add(std::span<const NpcIndex> added) { state_.roster().Merge(added, concerned_); }

void Replan::OutdatePlaces() const {
  for (const NpcIndex index : concerned_) state_.Notify(index, Notice::kReplanned);
}

void Replan::Finish() {
  for (const DueBefore& before : busy_or_early_) ExcuseIfMoved(state_, before);
  for (const NpcIndex index : concerned_) {
    Npc& npc = state_.npcs[index];
    if (!npc.exists()) continue;
    if (npc.state == State::kAtPlace) ExcuseNextWalk(state_, index);
    npc.stay = {};
    npc.undirected = false;
    if (npc.depends_on_leader) state_.follows.Outdate(index);
    // A flag that the clock sets comes before the events of its millisecond.
    if (npc.next_event != state_.now) Reconsider(state_, index);
  }
  FinishInstant(state_);
}

}  // namespace belfry::sim
