#include "sim/behaviour/state_machine.h"

#include <algorithm>
#include <utility>

#include "base/sorted_set.h"
#include "sim/behaviour/detours.h"
#include "sim/behaviour/driver_changes.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/seat_allocation.h"
#include "sim/behaviour/stranding.h"

namespace belfry::sim {
namespace {

constexpr GameDuration kLongestStay = decltype(Npc::stay)::max();

// In a large world, cache misses would otherwise be half the cost of an event.
[[gnu::always_inline]] inline void PrefetchUpcoming(const SimState& state) {
  if (const std::optional<NpcIndex> later = state.wheel.Upcoming(6)) Prefetch(state.npcs[*later]);
  if (const std::optional<NpcIndex> soon = state.wheel.Upcoming(2);
      soon && !state.npcs[*soon].moving()) {
    __builtin_prefetch(&state.roster()[*soon]);
  }
}

// Whether the NPC, having set off, is sure to make no other choice until its next entry is due.
bool CanSkipDecisionOnArrival(const SimState& state, const Npc& npc, GameTime next_set_off) {
  return npc.driver == Driver::kTimetable && next_set_off > npc.arrival &&
         next_set_off < npc.arrival + kLongestStay && !state.MayWaysBeClosed();
}

// An NPC that serves goes on talking while it is due to serve on that spot. After that it is
// closing time, and ActOn ends its talks.
void CarryOut(SimState& state, NpcIndex index, const Decision& decision) {
  const Npc& npc = state.npcs[index];
  const Appointment& due = decision.appointment;
  if (npc.state == State::kTalking && due.stop.spot == npc.place &&
      due.plan->act->talk == TalkPolicy::kServe) {
    Stand(state, index, decision, State::kTalking);
    state.ScheduleBy(index, due.next_set_off);
  } else {
    ActOn(state, index, decision, TripTo(state, index, due.stop.spot));
  }
}

void FollowDueEntry(SimState& state, NpcIndex index) {
  const Decision decision = Decide(state, index, state.now, EntryLookup::kDue);
  decision.contested ? RequestSeat(state, index) : CarryOut(state, index, decision);
}

void AllocateSeats(SimState& state) {
  for (const NpcIndex index : TakeSeatRequests(state)) {
    if (!state.npcs[index].wants_seat) continue;
    CarryOut(state, index, Decide(state, index, state.now, EntryLookup::kDue));
  }
}

void HandleEvent(SimState& state, NpcIndex index) {
  Npc& npc = state.npcs[index];
  npc.next_event = kNever;
  if (npc.moving() && state.ViewOf(index).DoorFrom(state.now) == state.now) {
    state.EnterState(index, npc.state, Cause::kCrossed);
  }
  if (npc.moving() && npc.arrival == state.now) {
    const GameDuration stay = npc.stay;
    Arrive(state, index);
    if (stay > GameDuration(0) && !ReviewDriver(state, index)) {
      return state.ScheduleBy(index, state.now + stay);
    }
  }
  if (state.context.WaysChangeAt(state.now) && npc.exists()) AdaptToNewDay(state, index);
  Reconsider(state, index);
}

}  // namespace

void RunTo(SimState& state, GameTime time) {
  const GameTime began = state.now;
  while (true) {
    const auto expiry = state.drivers.FirstExpiry();
    const bool expires = expiry && expiry->first <= time;
    const bool seats_wanted = !state.seat_requests.empty();
    const GameTime until = seats_wanted ? state.now : expires ? expiry->first : time;
    if (const std::optional<TimingWheel::Event> event = state.wheel.Next(until)) {
      PrefetchUpcoming(state);
      if (state.npcs[event->npc].next_event != event->time) continue;  // It has been replaced.
      state.now = event->time;
      HandleEvent(state, event->npc);
    } else if (expires && expiry->first <= until) {
      state.now = std::max(state.now, expiry->first);
      ReconsiderAll(state, RemoveExpired(state));
    } else if (seats_wanted) {
      AllocateSeats(state);
    } else {
      break;
    }
  }
  if (base::MidnightBefore(time) > began) state.context.cache().KeepOnlyAround(time);
  state.now = time;
}

void Reconsider(SimState& state, NpcIndex index) {
  const Npc& npc = state.npcs[index];
  ReviewDriver(state, index);
  if (npc.moving()) {
    // A walk that has begun is finished.
    state.ScheduleBy(index,
                     std::min(npc.arrival, state.ViewOf(index).DoorFrom(state.now + kInstant)));
  } else if (npc.driver == Driver::kGame ||
             (npc.state == State::kTalking && TalkPolicyOf(npc) != TalkPolicy::kServe)) {
    state.ScheduleBy(index, kNever);
  } else {
    FollowDueEntry(state, index);
  }
}

void ReconsiderAll(SimState& state, std::vector<NpcIndex> npcs) {
  for (const NpcIndex index : base::SortedSet(std::move(npcs))) Reconsider(state, index);
}

void ActOn(SimState& state, NpcIndex index, const Decision& decision, Trip trip) {
  Npc& npc = state.npcs[index];
  const Appointment& due = decision.appointment;
  if (trip.cut_off) return Strand(state, index, decision);
  if (trip.time == GameDuration(0)) {
    // Another marker on the same point may have open ways that this one has not.
    const bool may_choose_anew = npc.place != due.stop.spot && state.MayWaysBeClosed();
    Stand(state, index, decision, State::kAtPlace);
    state.ScheduleBy(index, may_choose_anew ? state.now + kInstant : due.next_set_off);
    return;
  }
  if (ReviewDriver(state, index, NextFree{trip.time, due.stop.spot, OriginFrom(due.stop.spot)})) {
    // The walk would have made it late for an order.
    if (npc.state == State::kTalking) state.EnterState(index, State::kAtPlace, Cause::kStayed);
    FollowDueEntry(state, index);
    return;
  }
  const GameTime arrival = state.now + trip.time;
  npc.deadline = IsExcusedFor(state, index, due.start) ? std::max(due.start, arrival) : due.start;
  if (arrival > due.hurry_after) npc.deadline = kLongAgo;
  TakeUp(state, index, decision);
  npc.walk_left = trip.time;
  state.overrides.SetCourse(index, npc, std::move(trip.way));
  SetOff(state, index);
  if (CanSkipDecisionOnArrival(state, npc, due.next_set_off)) {
    npc.stay = due.next_set_off - npc.arrival;
  }
}

void Stand(SimState& state, NpcIndex index, const Decision& decision, State standing,
           std::optional<Cause> cause) {
  Npc& npc = state.npcs[index];
  const Spot& spot = decision.appointment.stop.spot;
  const bool was_there = npc.place == spot && !npc.off_spot;
  const bool was_settled = was_there && npc.state == standing && npc.at_goal();
  const bool plan_changed = TakeUp(state, index, decision);
  state.overrides.SetPlace(index, npc, spot, OriginFrom(spot));
  DropWalk(state, index);
  if (was_settled && !plan_changed) return;
  state.EnterState(index, standing, cause.value_or(was_there ? Cause::kStayed : Cause::kArrived));
}

bool TakeUp(SimState& state, NpcIndex index, const Decision& decision) {
  Npc& npc = state.npcs[index];
  const auto& [plan, routine, stop, start, next_set_off, hurry_after] = decision.appointment;
  const bool seat_changed = TakeUpSeat(state, index, decision);
  const std::vector<content::Routine>& routines = state.world().routines;
  if (npc.routine != routine && !HaveSameHabits(routines[npc.routine], routines[routine])) {
    state.Notify(index, Notice::kProfile);
  }
  const bool same_act = npc.act == plan->act.get() || (npc.exists() && *npc.act == *plan->act);
  const bool changed =
      seat_changed || !same_act || npc.goal != stop.spot || npc.facing != stop.facing;
  if (npc.driver != Driver::kTimetable) state.retained_acts.Keep(plan->act);
  npc.act = plan->act.get();
  npc.routine = routine;
  npc.goal = stop.spot;
  npc.facing = stop.facing;
  if (npc.excused) SpendExcuse(state, index, start);
  npc.goal_marker_moved = false;
  npc.wants_seat = false;
  npc.stranded = false;
  return changed;
}

}  // namespace belfry::sim
