#include "sim/state/sim_state.h"

#include <algorithm>
#include <utility>

#include "base/compact_containers.h"

namespace belfry::sim {

SimState::SimState(ScheduleContext schedules, GameTime time)
    : context(std::move(schedules)), now(time), state_counts{roster().index_limit()}, wheel(time) {
  npcs.reserve(WithRoomToGrow(roster().index_limit()));
  npcs.resize(roster().index_limit());
  context.SetClock(time);
}

Facing SimState::FacingOf(NpcIndex index) const {
  const Npc& npc = npcs[index];
  if (npc.state == State::kTalking) return npc.talk_facing;
  if (npc.moving()) return ViewOf(index).walk().HeadingAt(now).value_or(npc.facing);
  const std::vector<Partner> with = PartnersOf(roster(), npcs, index);
  if (with.empty()) return npc.facing;
  return nav::Heading(ViewOf(index).position(), with.front().at).value_or(npc.facing);
}

bool SimState::SetUntil(NpcIndex index, GameTime until) {
  if (UntilOf(index) == until) return false;
  npcs[index].has_until = until != kNever;
  if (until == kNever) {
    base::EraseAndShrink(untils, index);
  } else {
    untils[index] = until;
  }
  return true;
}

void SimState::EnterState(NpcIndex index, State state, Cause cause) {
  Npc& npc = npcs[index];
  const State from = npc.state;
  Enter(npc, state);
  --CountIn(from);
  ++CountIn(state);
  npc.undirected = false;
  Touch(index);
  const bool involves_talk = from == State::kTalking || state == State::kTalking;
  const bool hop = npc.hop && !involves_talk && cause <= Cause::kStayed;
  if (listeners.transition) listeners.transition({now, index, from, state, cause, npc.driver, hop});
  if (partners.IsConcernedWith(npc)) UpdatePartners(index);

  // Followers have planned for the doors and the end of a walk. But with a loop or a closed way,
  // one may be able to follow a leader only once that has arrived.
  if (npc.has_dependents && cause != Cause::kCrossed &&
      (cause != Cause::kArrived || !IsMoving(from) || npc.away() || npc.depends_on_leader ||
       MayWaysBeClosed())) {
    ReviewDependentsOf(index);
  }
  if (npc.depends_on_leader && involves_talk) ReviewLeadersOf(index);
  if (npc.has_seat_record && from == State::kTalking) ReviewQueueOf(index);
}

void SimState::ReviewQueueOf(NpcIndex index) {
  if (const std::optional<HeldSeat> seat = seats.SeatOf(index)) seats.MarkChanged(seat->marker);
}

void SimState::ReviewDependentsOf(NpcIndex index) {
  if (!npcs[index].has_dependents) return;
  for (const NpcIndex dependent : follows.DependentsOf(index)) {
    companions_to_review.push_back(dependent);
    Prefetch(npcs[dependent]);
    __builtin_prefetch(&roster()[dependent]);
    follows.PrefetchFollower(dependent);
    overrides.Prefetch(dependent);
  }
}

void SimState::ReviewLeadersOf(NpcIndex index) {
  for (const Following* each = follows.Find(index); each; each = follows.Find(each->leader)) {
    companions_to_review.push_back(each->leader);
  }
}

void SimState::Notify(NpcIndex index, Notice notice) const {
  Touch(index);
  if (listeners.notice) listeners.notice(index, notice);
}

void SimState::UpdatePartners(NpcIndex index) {
  partners.OnTransition(roster(), npcs, index,
                        [&](NpcIndex other) { Notify(other, Notice::kAppearance); });
}

void SimState::Assign(NpcIndex index, const Assignment& assignment) {
  drivers.Assign(index, assignment);
  npcs[index].driver = assignment.driver;
}

void SimState::Schedule(NpcIndex index, GameTime time) {
  Touch(index);
  const bool is_new = std::exchange(npcs[index].next_event, time) != time;
  if (is_new && time != kNever) wheel.Schedule({time, index});
}

void SimState::ScheduleBy(NpcIndex index, GameTime time) {
  if (MayBeDirected(index)) time = std::min(time, std::max(now, drivers.NextChange(ViewOf(index))));
  if (const Npc& npc = npcs[index]; npc.has_until && npc.moving() && follows.Find(index)) {
    time = std::min(time, std::max(now, UntilOf(index)));
  }
  Schedule(index, std::min(time, context.NextWayChange(now)));
}

}  // namespace belfry::sim
