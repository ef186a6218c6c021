#include "sim/behaviour/state_machine.h"

#include <algorithm>
#include <utility>

#include "base/sorted_set.h"
#include "sim/behaviour/company/companions.h"
#include "sim/behaviour/company/following.h"
#include "sim/behaviour/deadlines.h"
#include "sim/behaviour/detours.h"
#include "sim/behaviour/driver_changes.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/flag_changes.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/population.h"
#include "sim/behaviour/queues.h"
#include "sim/behaviour/seat_allocation.h"
#include "sim/behaviour/stranding.h"

namespace belfry::sim {
namespace {

constexpr GameDuration kLongestStay = decltype(Npc::stay)::max();

// Of two markers on one point, each may be the choice of an NPC that stands at the other.
constexpr int kMostInstantMoves = 3;

// In a large world, cache misses would otherwise be half the cost of an event.
[[gnu::always_inline]] inline void PrefetchUpcoming(const SimState& state) {
  if (const std::optional<NpcIndex> later = state.wheel.Upcoming(6)) Prefetch(state.npcs[*later]);
  const std::optional<NpcIndex> soon = state.wheel.Upcoming(2);
  if (!soon) return;
  const Npc& npc = state.npcs[*soon];
  if (!npc.moving()) __builtin_prefetch(&state.roster()[*soon]);
  if (npc.hop && !npc.moving()) state.slots.Prefetch(*soon);
  if (npc.has_dependents && !npc.moving()) state.follows.PrefetchDependentsOf(*soon);
  if (npc.has_dependents || npc.course == Course::kOwn) state.overrides.Prefetch(*soon);
}

void GoTo(SimState& state, NpcIndex index, const Decision& decision) {
  if (decision.following) return Follow(state, index, decision);
  const Following* before = decision.leaders.empty() ? nullptr : state.follows.Find(index);
  if (before != nullptr && std::ranges::count(decision.leaders, before->leader) > 0) {
    ExtendExcuse(state, index, decision.appointment.start);  // It has lost its leader.
  }
  ActOn(state, index, decision, TripFor(state, index, decision.appointment));
}

// After a restart, a leader acts before its followers make their first decisions.
bool MustActFirst(const SimState& state, const Npc& leader, const Npc& follower) {
  return leader.next_event == state.now && (!leader.exists() || !follower.exists());
}

void AllocateSeats(SimState& state) {
  for (const NpcIndex index : TakeSeatRequests(state)) {
    if (!state.npcs[index].wants_seat) continue;
    CarryOut(state, index, Decide(state, index, state.now, EntryLookup::kDue));
  }
}

void HandleEvent(SimState& state, NpcIndex index) {
  state.Pause();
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

bool HasWorkAfterEvents(const SimState& state) {
  return state.seats.has_changed_markers() || !state.seat_requests.empty() ||
         !state.companions_to_review.empty();
}

void WorkAfterEvents(SimState& state) {
  if (state.seats.has_changed_markers()) {
    MoveUpQueues(state);
  } else if (!state.seat_requests.empty()) {
    AllocateSeats(state);
  } else {
    ReviewCompanions(state);
  }
}

}  // namespace

void RunTo(SimState& state, GameTime time) {
  const GameTime began = state.now;
  while (true) {
    const auto first_expiry = state.drivers.FirstExpiry();
    const GameTime expiry =
        std::min(first_expiry ? first_expiry->first : kNever, state.returns.first());
    const GameTime flag_change = state.context.NextFlagChange();
    const bool has_work = HasWorkAfterEvents(state);
    if (!has_work) state.loop_winners.clear();
    const GameTime until = has_work ? state.now : std::min({time, expiry, flag_change - kInstant});
    if (const std::optional<TimingWheel::Event> event = state.wheel.Next(until)) {
      PrefetchUpcoming(state);
      if (state.npcs[event->npc].next_event != event->time) continue;  // It has been replaced.
      state.now = event->time;
      HandleEvent(state, event->npc);
    } else if (expiry <= until) {
      state.now = std::max(state.now, expiry);
      ReconsiderAll(state, RemoveExpired(state));
      SpawnNpcs(state, TakeReturning(state));
    } else if (has_work) {
      WorkAfterEvents(state);
    } else if (flag_change <= time) {
      state.now = flag_change;
      SetFlagsByClock(state);
    } else {
      break;
    }
  }
  if (base::MidnightBefore(time) > began) state.context.cache().KeepOnlyAround(time);
  state.now = time;
}

void Reconsider(SimState& state, NpcIndex index) {
  state.Pause();
  const Npc& npc = state.npcs[index];
  ReviewDriver(state, index);
  if (npc.moving() && state.UntilOf(index) <= state.now && state.follows.Find(index) != nullptr) {
    StopWalking(state, index);
  }
  if (npc.moving()) {
    // A walk that has begun is finished.
    state.ScheduleBy(index,
                     std::min(npc.arrival, state.ViewOf(index).DoorFrom(state.now + kInstant)));
  } else if (npc.driver == Driver::kGame ||
             (npc.state == State::kTalking &&
              (!npc.has_talker || TalkPolicyOf(npc) != TalkPolicy::kServe))) {
    state.ScheduleBy(index, kNever);
  } else {
    FollowDueEntry(state, index);
  }
}

void ReconsiderAll(SimState& state, std::vector<NpcIndex> npcs) {
  for (const NpcIndex index : base::SortedSet(std::move(npcs))) Reconsider(state, index);
}

void FollowDueEntry(SimState& state, NpcIndex index) {
  const Decision decision = Decide(state, index, state.now, EntryLookup::kDue);
  for (const NpcIndex leader : decision.leaders) {
    if (!MustActFirst(state, state.npcs[leader], state.npcs[index])) continue;
    SetLeaders(state, index, decision.leaders, decision.following);  // The leader may see a loop.
    HandleEvent(state, leader);
    return FollowDueEntry(state, index);
  }
  // One that is held keeps its seat.
  if (decision.contested && WaitIfHeldByFollowers(state, index, decision.appointment)) return;
  // Seats are given in their order, so one whose leader has yet to be given its first waits too.
  const bool waits = std::ranges::any_of(decision.leaders, [&](NpcIndex leader) {
    return !state.npcs[leader].exists() && state.npcs[leader].wants_seat;
  });
  decision.contested || waits ? RequestSeat(state, index) : CarryOut(state, index, decision);
}

// After that it is closing time, and setting off or standing ends its talks.
void CarryOut(SimState& state, NpcIndex index, const Decision& decision) {
  const Npc& npc = state.npcs[index];
  const Appointment& due = decision.appointment;
  if (npc.has_talker && due.stop.spot == npc.place && due.plan->act->talk == TalkPolicy::kServe) {
    Stand(state, index, decision, State::kTalking);
    state.ScheduleBy(index, due.next_set_off);
  } else {
    GoTo(state, index, decision);
  }
}

void ResumeAfterTalk(SimState& state, NpcIndex index) {
  const Npc& npc = state.npcs[index];
  ReviewDriver(state, index);
  if (npc.state != State::kTalking) return Reconsider(state, index);  // A raid has caught it.
  if (npc.driver == Driver::kGame) {
    state.EnterState(index, State::kAtPlace, Cause::kStayed);
  } else if (state.FollowingOf(index) != nullptr) {
    KeepUp(state, index);
  } else if (npc.has_walk()) {
    SetOff(state, index);
  } else {
    GoTo(state, index, Decide(state, index, state.now, EntryLookup::kDue));
  }
}

bool YieldsToOrder(SimState& state, NpcIndex index, GameDuration walk, const Spot& goal) {
  if (!ReviewDriver(state, index, NextFree{walk, goal, OriginFrom(goal)})) return false;
  if (state.npcs[index].state == State::kTalking) {
    state.EnterState(index, State::kAtPlace, Cause::kStayed);
  }
  FollowDueEntry(state, index);
  return true;
}

void SkipDecisionOnArrival(const SimState& state, Npc& npc, GameTime next_set_off) {
  if (npc.driver == Driver::kTimetable && next_set_off > npc.arrival &&
      next_set_off < npc.arrival + kLongestStay && !state.MayWaysBeClosed()) {
    npc.stay = next_set_off - npc.arrival;
  }
}

void ActOn(SimState& state, NpcIndex index, const Decision& decision, Trip trip) {
  Npc& npc = state.npcs[index];
  const Appointment& due = decision.appointment;
  if (npc.has_dependents && WaitIfHeldByFollowers(state, index, due)) return;
  if (trip.cut_off) return Strand(state, index, decision);
  if (trip.time == GameDuration(0)) {
    // From another marker it may have other open ways, or be nearer to a leader.
    const bool may_choose_otherwise = npc.place != due.stop.spot && !due.stop.between_places &&
                                      (state.MayWaysBeClosed() || !decision.leaders.empty());
    const int instant_moves = may_choose_otherwise ? npc.instant_moves + 1 : 0;
    Stand(state, index, decision, State::kAtPlace);
    return ScheduleNextDecision(state, index, instant_moves, due.next_set_off);
  }
  if (YieldsToOrder(state, index, trip.time, due.stop.spot)) return;
  const bool is_hop =
      due.hop && npc.place.marker == due.stop.spot.marker && trip.way.length <= due.hop->longest_mm;
  npc.deadline = DeadlineFor(state, index, decision, trip, is_hop);
  TakeUp(state, index, decision);
  npc.hop = is_hop;
  npc.walk_left = trip.time;
  state.overrides.SetCourse(index, npc, std::move(trip.way));
  SetOff(state, index);
  if (!decision.following) SkipDecisionOnArrival(state, npc, due.next_set_off);
}

void ScheduleNextDecision(SimState& state, NpcIndex index, int instant_moves,
                          GameTime next_set_off) {
  const bool chooses_again = instant_moves > 0 && instant_moves <= kMostInstantMoves;
  if (chooses_again) state.npcs[index].instant_moves = instant_moves;
  state.ScheduleBy(index, chooses_again ? state.now + kInstant : next_set_off);
}

// One that stands between places keeps the place at which it last stood.
void Stand(SimState& state, NpcIndex index, const Decision& decision, State standing,
           std::optional<Cause> cause) {
  Npc& npc = state.npcs[index];
  const Stop& stop = decision.appointment.stop;
  const bool was_there = stop.between_places ? state.ViewOf(index).origin().point == stop.spot.point
                                             : npc.place == stop.spot && !npc.off_spot;
  const bool was_settled =
      was_there && npc.state == standing && (stop.between_places ? !npc.has_walk() : npc.at_goal());
  const bool plan_changed = TakeUp(state, index, decision);
  const Spot place = stop.between_places && was_there ? npc.place : stop.spot;
  state.overrides.SetPlace(index, npc, place, OriginFrom(stop.destination()));
  DropWalk(state, index);
  if (was_settled && !plan_changed) return;
  state.EnterState(index, standing, cause.value_or(was_there ? Cause::kStayed : Cause::kArrived));
}

bool TakeUp(SimState& state, NpcIndex index, const Decision& decision) {
  Npc& npc = state.npcs[index];
  const Appointment& due = decision.appointment;
  const Act& act = *due.plan->act;
  const bool seat_changed = TakeUpSeat(state, index, decision);
  const bool until_changed = state.SetUntil(index, due.until);
  const std::vector<content::Routine>& routines = state.world().routines;
  if (npc.routine != due.routine && routines[npc.routine].habits != routines[due.routine].habits) {
    state.Notify(index, Notice::kProfile);
  }
  const bool same_act = npc.act == &act || (npc.exists() && *npc.act == act);
  const bool changed = seat_changed || until_changed || !same_act || npc.goal != due.stop.spot ||
                       npc.facing != due.stop.facing;
  if (npc.driver != Driver::kTimetable) state.retained_acts.Keep(due.plan->act);
  npc.act = &act;
  npc.routine = due.routine;
  SetGoal(npc, due.stop);
  SetLeaders(state, index, decision.leaders, decision.following);
  if (npc.excused) SpendExcuse(state, index, due.start);
  npc.hop = false;
  npc.instant_moves = 0;
  npc.wants_seat = false;
  npc.stranded = false;
  return changed;
}

}  // namespace belfry::sim
