#include "sim/simulation.h"

#include <algorithm>
#include <utility>

namespace belfry::sim {
namespace {

constexpr GameDuration kInstant{1};

bool IsBehind(GameTime now, const Npc& npc, const content::Tuning& tuning) {
  return now + npc.walk_left > npc.deadline + tuning.late_after;
}

int64_t SpeedPermille(State pace, const content::Tuning& tuning) {
  return pace == State::kHurrying ? tuning.hurry_permille : 1000;
}

void PlanWalk(Npc& npc, const Appointment& due, GameDuration walk) {
  npc.plan = due.plan;
  npc.goal = due.spot;
  npc.deadline = due.start;
  npc.walk_left = walk;
}

// Whether an onlooker could tell two plans for the same spot apart.
bool LookAlike(const Plan& a, const Plan& b) {
  return &a == &b ||
         (a.mode == b.mode && a.talk == b.talk && a.facing == b.facing && a.data == b.data);
}

GameTime EarliestOf(GameTime last_jump, std::span<const std::optional<SavedPlace>> places) {
  GameTime earliest = kNever;
  for (const auto& saved : places) earliest = std::min(earliest, saved ? saved->as_of : last_jump);
  return earliest;
}

}  // namespace

Simulation::Simulation(const World& world, GameTime now)
    : world_(world), now_(now), npcs_(world.npcs.size()), census_{npcs_.size()}, wheel_(now) {
  for (NpcIndex index = 0; index < npcs_.size(); ++index) Land(index);
}

Simulation::Simulation(const World& world, GameTime now, GameTime last_jump,
                       std::span<const std::optional<SavedPlace>> places)
    : world_(world),
      npcs_(world.npcs.size()),
      census_{npcs_.size()},
      wheel_(std::min(now, EarliestOf(last_jump, places))) {
  for (NpcIndex index = 0; index < npcs_.size(); ++index) {
    if (const std::optional<SavedPlace>& saved = places[index]) {
      now_ = saved->as_of;
      Restore(index, *saved);
    } else {
      now_ = last_jump;
      Land(index);
      if (last_jump == now) TurnToDueEntry(index);
    }
  }
  RunTo(now);
}

bool Simulation::IsJump(GameTime time) const {
  return time < now_ || time - now_ > world_.tuning.skip;
}

void Simulation::RunTo(GameTime time) {
  while (const std::optional<TimingWheel::Event> event = wheel_.Next(time)) {
    if (npcs_[event->npc].next_event != event->time) continue;  // A talk got in the way.
    now_ = event->time;
    HandleEvent(event->npc);
  }
  now_ = time;
}

void Simulation::JumpTo(GameTime time) {
  now_ = time;
  wheel_ = TimingWheel(time);
  for (NpcIndex index = 0; index < npcs_.size(); ++index) {
    Npc& npc = npcs_[index];
    npc.next_event = kNever;
    if (npc.state != State::kTalking) {
      Land(index);
      continue;
    }
    ScheduleEvent(index, now_ + kInstant);  // It may be closing time.
    if (npc.has_walk()) {
      npc.walk_left = GameDuration(0);
      Announce(index, State::kTalking);
    }
  }
}

void Simulation::BeginTalk(NpcIndex index, const Point& talker) {
  Npc& npc = npcs_[index];
  const Point here = PositionAt(npc, now_);
  const std::optional<Facing> toward_talker =
      here.space == talker.space ? Heading(here, talker) : std::nullopt;
  const Facing facing = toward_talker.value_or(FacingOf(npc, world_));
  if (npc.state == State::kTalking && npc.talk_facing == facing) return;
  if (npc.moving()) {
    npc.walk_left -= (now_ - npc.departed) * SpeedPermille(npc.state, world_.tuning) / 1000;
    npc.at = here;
  }
  npc.talk_facing = facing;
  Announce(index, State::kTalking);
}

void Simulation::EndTalk(NpcIndex index) {
  if (npcs_[index].has_walk()) {
    SetOff(index);
  } else {
    TurnToDueEntry(index);
  }
}

bool Simulation::IsKept(NpcIndex index) const {
  const Npc& npc = npcs_[index];
  return npc.has_walk() || npc.at != npc.place.point ||
         Timetable(world_, index).DueAt(now_).spot != npc.place;
}

std::optional<GameTime> Simulation::SetOffTime(NpcIndex index) const {
  if (IsKept(index)) return now_;
  return Timetable(world_, index).FirstDue(now_, [&](const Appointment& due) {
    return due.spot != npcs_[index].place;
  });
}

std::optional<GameTime> Simulation::EndOfSilence(NpcIndex index) const {
  // Right after a jump the next entry may be due already, but it is taken up only at the next
  // event.
  const Npc& npc = npcs_[index];
  return Timetable(world_, index).FirstDue(npc.next_event, [&](const Appointment& due) {
    return due.spot != npc.place || due.plan->talk != TalkPolicy::kNone;
  });
}

SavedPlace Simulation::Save(NpcIndex index) const {
  const Npc& npc = npcs_[index];
  SavedPlace saved{now_, npc.place, PositionAt(npc, now_)};
  if (npc.state == State::kWalking && npc.next_event <= npc.deadline) {
    saved.on_time_arrival = npc.next_event;
  }
  return saved;
}

void Simulation::HandleEvent(NpcIndex index) {
  Npc& npc = npcs_[index];
  npc.next_event = kNever;
  if (npc.state == State::kTalking) {
    if (TalkPolicyOf(npc) != TalkPolicy::kServe) return;  // The entry waits for the talk to end.
    const Appointment due = Timetable(world_, index).DueAt(now_);
    if (due.spot == npc.place && due.plan->talk == TalkPolicy::kServe) {
      Stand(index, due.spot, *due.plan, State::kTalking);
      ScheduleEvent(index, due.next_set_off);
      return;
    }
  } else if (npc.moving()) {
    Stand(index, npc.goal, *npc.plan, State::kAtPlace);
  }
  TurnToDueEntry(index);
}

void Simulation::Land(NpcIndex index) {
  const Appointment in_force = Timetable(world_, index).InForceAt(now_);
  Stand(index, in_force.spot, *in_force.plan, State::kAtPlace);
  ScheduleEvent(index, std::max(in_force.next_set_off, now_ + kInstant));
}

void Simulation::Restore(NpcIndex index, const SavedPlace& saved) {
  Npc& npc = npcs_[index];
  npc.place = saved.place;
  npc.at = saved.at;
  const Appointment due = Timetable(world_, index).DueAt(now_);
  if (saved.on_time_arrival && now_ < *saved.on_time_arrival &&
      *saved.on_time_arrival <= due.start) {
    PlanWalk(npc, due, *saved.on_time_arrival - now_);
    SetOff(index);
  } else {
    TurnToDueEntry(index, saved.timetable_changed);
  }
}

// An NPC that stands anywhere but at the due entry's spot sets off for it. One that is `excused`
// has until it would arrive at normal speed.
void Simulation::TurnToDueEntry(NpcIndex index, bool excused) {
  Npc& npc = npcs_[index];
  const Timetable timetable(world_, index);
  const Appointment due = timetable.DueAt(now_);
  const GameDuration walk = timetable.WalkingTime(npc.place, npc.at, due.spot);
  if (walk == GameDuration(0)) {
    Stand(index, due.spot, *due.plan, State::kAtPlace);
    ScheduleEvent(index, due.next_set_off);
    return;
  }
  PlanWalk(npc, due, walk);
  if (excused) npc.deadline = std::max(npc.deadline, now_ + walk);
  SetOff(index);
}

// Starts, or goes on with, the NPC's walk, at a pace that it keeps until it stops.
void Simulation::SetOff(NpcIndex index) {
  Npc& npc = npcs_[index];
  const State pace = IsBehind(now_, npc, world_.tuning) ? State::kHurrying : State::kWalking;
  const int64_t speed = SpeedPermille(pace, world_.tuning);
  npc.departed = now_;
  ScheduleEvent(index, now_ + (npc.walk_left * 1000 + GameDuration(speed - 1)) / speed);
  Announce(index, pace);
}

// Puts the NPC on a plan's spot, and says so unless that changes nothing that can be seen.
void Simulation::Stand(NpcIndex index, const Spot& spot, const Plan& plan, State state) {
  Npc& npc = npcs_[index];
  const bool unchanged = npc.plan != nullptr && npc.state == state && npc.at_goal() &&
                         npc.goal == spot && LookAlike(*npc.plan, plan);
  npc.plan = &plan;
  npc.goal = spot;
  npc.place = spot;
  npc.at = spot.point;
  npc.walk_left = GameDuration(0);
  if (!unchanged) Announce(index, state);
}

void Simulation::ScheduleEvent(NpcIndex index, GameTime time) {
  if (std::exchange(npcs_[index].next_event, time) != time) wheel_.Schedule({time, index});
}

void Simulation::Announce(NpcIndex index, State state) {
  const State from = npcs_[index].state;
  Enter(npcs_[index], state);
  --census_[static_cast<size_t>(from)];
  ++census_[static_cast<size_t>(state)];
  if (listener_) listener_({now_, index, from, state});
}

}  // namespace belfry::sim
