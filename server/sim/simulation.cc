#include "sim/simulation.h"

#include "sim/clock.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace belfry::sim {
namespace {

constexpr GameDuration kInstant{1};
constexpr GameDuration kLongestStay = decltype(Npc::stay)::max();

bool IsBehind(GameTime now, const Npc& npc, const content::Tuning& tuning) {
  return now + npc.walk_left > npc.deadline + tuning.late_after;
}

int64_t SpeedPermille(State pace, const content::Tuning& tuning) {
  return pace == State::kHurrying ? tuning.hurry_permille : 1000;
}

// How much of a moving NPC's `walk_left` is behind it.
GameDuration NormalTimeCovered(const Npc& npc, GameTime now, const content::Tuning& tuning) {
  const int64_t speed = SpeedPermille(npc.state, tuning);
  const GameDuration elapsed = now - npc.departed;
  const GameDuration whole = npc.arrival - npc.departed;
  if (ShareRoundedUp(npc.walk_left, 1000, speed) == whole) {
    return ShareRoundedDown(elapsed, speed, 1000);
  }
  // A reload has changed the hurry factor since it set off.
  return ShareRoundedDown(npc.walk_left, elapsed.count(), whole.count());
}

// In a large world an event would otherwise spend half its time waiting for memory.
[[gnu::always_inline]] inline void PrefetchUpcoming(const TimingWheel& wheel,
                                                    std::span<const Npc> npcs,
                                                    const Roster& roster) {
  if (const std::optional<NpcIndex> later = wheel.Upcoming(6)) Prefetch(npcs[*later]);
  if (const std::optional<NpcIndex> soon = wheel.Upcoming(2); soon && !npcs[*soon].moving()) {
    __builtin_prefetch(&roster[*soon]);
  }
}

bool MaySitAt(const Task& task, MarkerIndex marker) {
  return std::ranges::any_of(task.plans, [&](const Plan& plan) {
    return plan.act->mode == Mode::kSit && plan.places.front().marker == marker;
  });
}

}  // namespace

Simulation::Simulation(std::shared_ptr<const World> world, GameTime now)
    : setting_(std::move(world)),
      now_(now),
      npcs_(roster().index_limit()),
      census_{npcs_.size()},
      wheel_(now) {
  Land(roster().by_id(), Cause::kSpawned);
}

Simulation Simulation::Twin() const {
  Simulation twin = *this;
  twin.listeners_ = {};
  return twin;
}

Simulation::Simulation(const Simulation& whole, std::span<const NpcIndex> npcs,
                       MarkerSet never_full)
    : setting_(whole.setting_, npcs),
      now_(whole.now_),
      kept_acts_(whole.kept_acts_),
      wheel_(now_),
      drivers_(whole.drivers_.Excerpt(whole.roster(), npcs)),
      seats_(whole.seats_.Excerpt(npcs, std::move(never_full))) {
  for (NpcIndex index = 0; index < npcs.size(); ++index) {
    Npc& npc = npcs_.emplace_back(whole.npcs_[npcs[index]]);
    detours_.Copy(whole.detours_, npcs[index], index);
    ++census_[static_cast<size_t>(npc.state)];
    Schedule(index, std::exchange(npc.next_event, kNever));
  }
}

bool Simulation::IsJump(GameTime time) const { return sim::IsJump(now_, time, world().tuning); }

// Within one millisecond the NPCs' own events come first, then orders and raids expire, and then
// seats are dealt.
void Simulation::RunTo(GameTime time) {
  const GameTime began = now_;
  while (true) {
    const auto expiry = replaying_ ? std::nullopt : drivers_.FirstExpiry();
    const bool expires = expiry && expiry->first <= time;
    const GameTime until = !asking_.empty() ? now_ : expires ? expiry->first : time;
    if (const std::optional<TimingWheel::Event> event = wheel_.Next(until)) {
      PrefetchUpcoming(wheel_, npcs_, roster());
      if (npcs_[event->npc].next_event != event->time) continue;  // Something got in the way.
      now_ = event->time;
      HandleEvent(event->npc);
    } else if (expires && expiry->first <= until) {
      now_ = std::max(now_, expiry->first);
      ReconsiderAll(RemoveExpired());
    } else if (!asking_.empty()) {
      DealSeats();
    } else {
      break;
    }
  }
  if (content::MidnightBefore(time) > began) setting_.daybook().KeepOnlyAround(time);
  now_ = time;
}

void Simulation::JumpTo(GameTime time) {
  if (listeners_.jump) listeners_.jump(time);
  now_ = time;
  wheel_ = TimingWheel(time);
  setting_.daybook().KeepOnlyAround(time);
  RemoveExpired();
  for (auto& [npc_id, absence] : absences_) absence.place.reset();
  seats_.Clear([&](NpcIndex index) { return npcs_[index].state == State::kTalking; });

  std::vector<NpcIndex> landing;
  for (const NpcIndex index : roster().by_id()) {
    Npc& npc = npcs_[index];
    npc.next_event = kNever;
    if (npc.driver == Driver::kGame) continue;
    if (npc.state == State::kTalking) {
      JumpWhileTalking(index);
    } else {
      landing.push_back(index);
    }
  }
  Land(landing, Cause::kJump);
}

Slot Simulation::SlotAt(NpcIndex index, GameTime time, Reading reading) const {
  const Driver driver = npcs_[index].driver;
  if (driver == Driver::kOrder || driver == Driver::kRaid) {
    return drivers_.SlotOf(drivers_.DutyOf(index), SubjectOf(index));
  }
  return Timetable(setting_, index).SlotAt(time, reading);
}

Simulation::Decision Simulation::Decide(NpcIndex index, GameTime time, Reading reading) const {
  const Slot slot = SlotAt(index, time, reading);
  Decision decision{.task_start = slot.task.start};
  const auto find_seat = [&](MarkerIndex marker) {
    decision.contested |= !seats_.IsSettled(index, marker, decision.task_start);
    const std::optional<SeatIndex> seat =
        seats_.Offer(index, marker, world().markers[marker].seats.size(), decision.task_start);
    if (!seat) decision.refused_at.push_back(marker);
    return seat;
  };
  decision.appointment = Timetable(setting_, index).Resolve(slot, time, reading, find_seat);
  return decision;
}

Trip Simulation::TripTo(NpcIndex index, const Spot& spot) const {
  return Planner(setting_, index).TripTo(spot, npcs_[index].place, SubjectOf(index).footing());
}

void Simulation::HandleEvent(NpcIndex index) {
  Npc& npc = npcs_[index];
  npc.next_event = kNever;
  if (npc.moving() && SubjectOf(index).DoorFrom(now_) == now_)
    Announce(index, npc.state, Cause::kCrossed);
  if (npc.moving() && npc.arrival == now_) {
    const GameDuration stay = npc.stay;
    Arrive(index);
    if (stay > GameDuration(0) && !ReviewDriver(index)) {
      return Wake(index, now_ + stay);
    }
  }
  Reconsider(index);
}

// A walk to where a marker used to be ends with no arrival there.
void Simulation::Arrive(NpcIndex index) {
  Npc& npc = npcs_[index];
  const bool in_vain = npc.goal_strayed && Foresee(index, now_).stop.spot != npc.goal;
  detours_.Put(index, npc, npc.goal, npc.FootingAtGoal());
  DropWalk(index);
  Announce(index, State::kAtPlace, in_vain ? Cause::kStayed : Cause::kArrived);
}

// Does whatever the NPC should do now, which may be nothing, and sets its next event.
void Simulation::Reconsider(NpcIndex index) {
  const Npc& npc = npcs_[index];
  ReviewDriver(index);
  if (npc.moving()) {
    Wake(index, std::min(npc.arrival, SubjectOf(index).DoorFrom(now_ + kInstant)));
  } else if (npc.driver == Driver::kGame ||
             (npc.state == State::kTalking && TalkPolicyOf(npc) != TalkPolicy::kServe)) {
    Wake(index, kNever);
  } else {
    TurnToDueEntry(index);
  }
}

// Returns whether the driver has changed. `outlook` is that of a walk which it is about to begin.
bool Simulation::ReviewDriver(NpcIndex index, const std::optional<Outlook>& outlook) {
  const Driver driver = npcs_[index].driver;
  if (replaying_ || driver == Driver::kGame) return false;
  if (driver == Driver::kTimetable && drivers_.empty()) return false;
  if (drivers_.Catch(SubjectOf(index))) Notify(index, Notice::kDiverted);
  const Duty duty =
      drivers_.Strongest(SubjectOf(index), outlook.value_or(OutlookOf(SubjectOf(index))));
  if (duty.IsSameAs(drivers_.DutyOf(index))) return false;
  ChangeDriver(index, duty);
  return true;
}

// The NPC drops its walk and stands where it is. Only a raid or the game ends its talk.
void Simulation::ChangeDriver(NpcIndex index, Duty duty) {
  Npc& npc = npcs_[index];
  Halt(index);
  DropWalk(index);
  // A talk makes it late for an order with a start, as it would for an entry.
  npc.excused = npc.state != State::kTalking || !drivers_.HasStart(duty);
  npc.asking = false;
  seats_.ForgetRefusals(index);
  duty.start = drivers_.StartOf(duty, SubjectOf(index));
  Assign(index, duty);
  const bool talks_on = npc.state == State::kTalking && duty.driver < Driver::kRaid;
  Announce(index, talks_on ? State::kTalking : State::kAtPlace, Cause::kDriver);
  Notify(index, Notice::kDiverted);
}

void Simulation::Assign(NpcIndex index, const Duty& duty) {
  drivers_.Assign(index, duty);
  npcs_[index].driver = duty.driver;
}

// Ends all that expires by now together, so that nobody turns from one of them to another. Returns
// the NPCs that they applied to.
std::vector<NpcIndex> Simulation::RemoveExpired() {
  std::vector<NpcIndex> npcs;
  while (const auto expiry = drivers_.FirstExpiry()) {
    if (expiry->first > now_) break;
    if (listeners_.expiry) listeners_.expiry(expiry->second);
    std::ranges::copy(drivers_.Remove(expiry->second, roster()), std::back_inserter(npcs));
  }
  return npcs;
}

void Simulation::ReconsiderAll(std::vector<NpcIndex> npcs) {
  std::ranges::sort(npcs);
  npcs.erase(std::ranges::unique(npcs).begin(), npcs.end());
  for (const NpcIndex index : npcs) Reconsider(index);
}

void Simulation::TurnToDueEntry(NpcIndex index) {
  const Decision decision = Decide(index, now_, Reading::kDue);
  if (!decision.contested) {
    Follow(index, decision);
    return;
  }
  const std::optional<HeldSeat> seat = seats_.SeatOf(index);
  if (seat && !MaySitAt(SlotAt(index, now_, Reading::kDue).task, seat->marker)) {
    seats_.Hold(index, std::nullopt);
  }
  npcs_[index].next_event = kNever;
  npcs_[index].asking = true;
  asking_.push_back(index);
}

void Simulation::DealSeats() {
  std::vector<NpcIndex> asking = std::exchange(asking_, {});
  std::ranges::sort(asking, roster().InOrderOfId());
  asking.erase(std::ranges::unique(asking).begin(), asking.end());
  for (const NpcIndex index : asking) {
    if (npcs_[index].asking) Follow(index, Decide(index, now_, Reading::kDue));
  }
}

// One that serves talks on for as long as it is due to serve there.
void Simulation::Follow(NpcIndex index, const Decision& decision) {
  const Npc& npc = npcs_[index];
  const Appointment& due = decision.appointment;
  if (npc.state == State::kTalking && due.stop.spot == npc.place &&
      due.plan->act->talk == TalkPolicy::kServe) {
    Stand(index, decision, State::kTalking);
    Wake(index, due.next_set_off);
  } else {
    ActOn(index, decision, TripTo(index, due.stop.spot));
  }
}

// An NPC that stands anywhere but at the spot that is due sets off for it. Any talk is over.
void Simulation::ActOn(NpcIndex index, const Decision& decision, Trip trip) {
  Npc& npc = npcs_[index];
  const Appointment& due = decision.appointment;
  if (trip.time == GameDuration(0)) {
    Stand(index, decision, State::kAtPlace);
    Wake(index, due.next_set_off);
    return;
  }
  if (ReviewDriver(index, Outlook{trip.time, due.stop.spot, On(due.stop.spot)})) {
    // The walk would have made it late for an order.
    if (npc.state == State::kTalking) Announce(index, State::kAtPlace, Cause::kStayed);
    TurnToDueEntry(index);
    return;
  }
  const GameTime arrival = now_ + trip.time;
  npc.deadline = npc.excused ? std::max(due.start, arrival) : due.start;
  if (arrival > due.hurry_after) npc.deadline = kLongAgo;
  TakeUp(index, decision);
  npc.walk_left = trip.time;
  detours_.Send(index, npc, std::move(trip.way));
  SetOff(index);
  if (npc.driver == Driver::kTimetable && due.next_set_off > npc.arrival &&
      due.next_set_off < npc.arrival + kLongestStay) {
    npc.stay = due.next_set_off - npc.arrival;
  }
}

// Starts, or goes on with, the NPC's walk, at a pace that it keeps until it stops.
void Simulation::SetOff(NpcIndex index) {
  Npc& npc = npcs_[index];
  const State pace = IsBehind(now_, npc, world().tuning) ? State::kHurrying : State::kWalking;
  npc.stay = {};
  npc.departed = now_;
  npc.arrival = now_ + ShareRoundedUp(npc.walk_left, 1000, SpeedPermille(pace, world().tuning));
  Announce(index, pace, Cause::kSetOff);
  Wake(index, std::min(npc.arrival, SubjectOf(index).DoorFrom(now_)));
}

// Makes the present point the beginning of what is left of a moving NPC's walk. The caller must
// then give it a state in which it stands.
void Simulation::Halt(NpcIndex index) {
  Npc& npc = npcs_[index];
  if (!npc.moving()) return;
  const Walk walk = SubjectOf(index).walk();
  const Footing here = walk.FootingAt(now_);
  npc.walk_left -= NormalTimeCovered(npc, now_, world().tuning);
  detours_.Send(index, npc, WayAlong(walk.RouteAfter(now_)));
  detours_.Put(index, npc, npc.place, here);
}

void Simulation::DropWalk(NpcIndex index) {
  npcs_[index].walk_left = {};
  detours_.Send(index, npcs_[index], {});
}

// Puts NPCs, given in order of id, at the spots in force. Seats go by entry start, and then by id.
void Simulation::Land(std::span<const NpcIndex> npcs, Cause cause) {
  const auto put = [&](NpcIndex index, const Decision& decision) {
    Stand(index, decision, State::kAtPlace, cause);
    GameTime next = decision.appointment.next_set_off;
    if (!replaying_ && !drivers_.empty()) {
      next = std::min(next, drivers_.NextChange(SubjectOf(index)));
      if (drivers_.Catch(SubjectOf(index))) {
        Notify(index, Notice::kDiverted);
        ReviewDriver(index);
      }
    }
    Schedule(index, std::max(next, now_ + kInstant));
  };
  std::vector<std::pair<GameTime, NpcIndex>> contesting;
  for (const NpcIndex index : npcs) {
    const Duty duty = replaying_ ? Duty() : drivers_.InForce(SubjectOf(index));
    const bool new_driver = !duty.IsSameAs(drivers_.DutyOf(index));
    Assign(index, duty);
    if (new_driver) Notify(index, Notice::kLook);
    if (new_driver || duty.driver != Driver::kTimetable) Notify(index, Notice::kDiverted);
    const Decision decision = Decide(index, now_, Reading::kInForce);
    if (decision.contested) {
      contesting.emplace_back(decision.task_start, index);
    } else {
      put(index, decision);
    }
  }
  std::ranges::stable_sort(contesting, {}, &std::pair<GameTime, NpcIndex>::first);
  for (const auto& [start, index] : contesting) put(index, Decide(index, now_, Reading::kInForce));
}

void Simulation::JumpWhileTalking(NpcIndex index) {
  Npc& npc = npcs_[index];
  const Duty duty = drivers_.InForce(SubjectOf(index));
  const bool new_driver = !duty.IsSameAs(drivers_.DutyOf(index));
  const bool had_walk = npc.has_walk();
  Assign(index, duty);
  npc.excused = npc.excused || new_driver;
  DropWalk(index);
  Schedule(index, now_ + kInstant);  // It may be closing time.
  if (had_walk || new_driver) Announce(index, State::kTalking, Cause::kJump);
  Notify(index, Notice::kDiverted);
}

// Puts the NPC on the spot that it has chosen, and says so unless nothing that can be seen changes.
void Simulation::Stand(NpcIndex index, const Decision& decision, State state,
                       std::optional<Cause> cause) {
  Npc& npc = npcs_[index];
  const Spot& spot = decision.appointment.stop.spot;
  const bool was_there = npc.place == spot && !npc.off_spot;
  const bool was_settled = was_there && npc.state == state && npc.at_goal();
  const bool plan_changed = TakeUp(index, decision);
  detours_.Put(index, npc, spot, On(spot));
  DropWalk(index);
  if (was_settled && !plan_changed) return;
  Announce(index, state, cause.value_or(was_there ? Cause::kStayed : Cause::kArrived));
}

// Makes what the NPC has chosen its goal, and returns whether an onlooker could tell.
bool Simulation::TakeUp(NpcIndex index, const Decision& decision) {
  Npc& npc = npcs_[index];
  const auto& [plan, routine, stop, start, next_set_off, hurry_after] = decision.appointment;
  const bool seat_changed =
      (npc.known_to_seats || decision.contested) && TakeUpSeat(index, decision);
  if (npc.routine != routine &&
      !HaveSameHabits(world().routines[npc.routine], world().routines[routine])) {
    Notify(index, Notice::kProfile);
  }

  const bool same_act = npc.act == plan->act.get() || (npc.exists() && *npc.act == *plan->act);
  const bool changed =
      seat_changed || !same_act || npc.goal != stop.spot || npc.facing != stop.facing;
  if (npc.driver != Driver::kTimetable) kept_acts_.Keep(plan->act);
  npc.act = plan->act.get();
  npc.routine = routine;
  npc.goal = stop.spot;
  npc.facing = stop.facing;
  npc.excused = false;
  npc.goal_strayed = false;
  npc.asking = false;
  return changed;
}

// Returns whether its seat has changed.
bool Simulation::TakeUpSeat(NpcIndex index, const Decision& decision) {
  const Stop& stop = decision.appointment.stop;
  std::optional<HeldSeat> seat;
  if (stop.seat) seat = HeldSeat{stop.spot.marker, *stop.seat};
  const bool changed = seats_.Hold(index, seat);
  seats_.ForgetRefusalsBesides(index, decision.task_start);
  for (const MarkerIndex marker : decision.refused_at) {
    seats_.TurnAway(index, marker, decision.task_start);
  }
  npcs_[index].known_to_seats = seats_.Knows(index);
  if (changed || decision.contested) Notify(index, Notice::kDiverted);
  return changed;
}

// The NPC's next event is at `time`, or sooner if its driver may change.
void Simulation::Wake(NpcIndex index, GameTime time) {
  if (!drivers_.empty() && !replaying_) {
    time = std::min(time, std::max(now_, drivers_.NextChange(SubjectOf(index))));
  }
  Schedule(index, time);
}

void Simulation::Schedule(NpcIndex index, GameTime time) {
  const bool is_new = std::exchange(npcs_[index].next_event, time) != time;
  if (is_new && time != kNever) wheel_.Schedule({time, index});
}

void Simulation::Announce(NpcIndex index, State state, Cause cause) {
  const State from = npcs_[index].state;
  Enter(npcs_[index], state);
  --census_[static_cast<size_t>(from)];
  ++census_[static_cast<size_t>(state)];
  if (listeners_.transition) listeners_.transition({now_, index, from, state, cause});
  ReviewCompany(index);
}

void Simulation::ReviewCompany(NpcIndex index) {
  company_.OnTransition(roster(), npcs_, index,
                        [&](NpcIndex other) { Notify(other, Notice::kLook); });
}

void Simulation::Notify(NpcIndex index, Notice notice) const {
  if (listeners_.notice) listeners_.notice(index, notice);
}

}  // namespace belfry::sim
