#include "sim/snapshot.h"

#include <algorithm>
#include <utility>

#include "sim/behaviour/excuses.h"
#include "sim/behaviour/jump.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/state_machine.h"

namespace belfry::sim {
namespace {

// A route that is rebuilt right beside a junction may differ by this much.
constexpr int64_t kSameLengthMm = 10;

GameTime EarliestOf(const Snapshot& snapshot, GameTime now) {
  for (const auto& saved : snapshot.places)
    now = std::min(now, saved ? saved->as_of : snapshot.last_jump);
  return now;
}

void RestoreExtras(SimState& state, const Snapshot& snapshot) {
  std::vector<std::pair<GameTime, NpcIndex>> sitters;
  for (const auto& [index, extras] : snapshot.extras) {
    for (const Serial raid : extras.raids) state.drivers.MarkCaught(index, raid);
    const std::optional<SavedPlace>& saved = snapshot.places[index];
    if (!saved) continue;
    state.npcs[index].has_seat_record = true;
    if (extras.seat) sitters.emplace_back(saved->as_of, index);
    for (const MarkerIndex marker : extras.refusals.markers) {
      state.seats.Refuse(index, marker, extras.refusals.task_start);
    }
    if (state.drivers.Drives(extras.assignment, state.roster().IdOf(index))) {
      state.Assign(index, extras.assignment);
    } else if (extras.assignment.driver != Driver::kTimetable) {
      Excuse(state, index, std::nullopt);
    }
  }
  // Where two places claim a seat, the later is right.
  std::ranges::stable_sort(sitters, std::greater(), &std::pair<GameTime, NpcIndex>::first);
  for (const auto& [as_of, index] : sitters)
    state.seats.Hold(index, snapshot.extras.at(index).seat);
}

// Resumes a walk with its saved arrival time, and returns false if it is no longer the one to make.
bool ResumeWalk(SimState& state, NpcIndex index, const OnTime& walk, GameTime load_time) {
  Npc& npc = state.npcs[index];
  const Decision decision = Decide(state, index, state.now, EntryLookup::kDue);
  if (decision.following) return false;
  const Spot& spot = decision.appointment.stop.spot;
  Trip trip = TripFor(state, index, decision.appointment);
  // Where roads overlap, the rebuilt route may be shorter. After an edit, it may lead elsewhere.
  const int64_t shorter_by = walk.length_left - trip.way.length;
  const bool may_differ = npc.excused && !ExcusedThrough(state, index);
  const bool fits = shorter_by >= -kSameLengthMm && (shorter_by <= kSameLengthMm || !may_differ);
  const bool has_way = trip.time > GameDuration(0) || decision.appointment.hop ||
                       state.ViewOf(index).position() == spot.point;
  const GameTime start = decision.appointment.start;
  // One that arrives after its entry's start needs an excuse, unless it is only being replayed.
  const bool on_time = walk.arrival <= start || IsExcusedFor(state, index, start) ||
                       npc.driver != Driver::kTimetable || state.now < load_time;
  if (!fits || !has_way || !on_time || walk.arrival <= state.now) return false;
  trip.time = walk.arrival - state.now;
  if (!IsExcusedFor(state, index, start)) Excuse(state, index, std::nullopt);
  ActOn(state, index, decision, std::move(trip));
  return true;
}

// An NPC that was saved at the time of the load gets no event: Restore has it decide at the end.
void Resume(SimState& state, NpcIndex index, const SavedPlace& saved, GameTime load_time) {
  state.now = saved.as_of;
  Npc& npc = state.npcs[index];
  state.overrides.SetPlace(index, npc, saved.place, saved.at);
  if (saved.excused && !npc.excused) Excuse(state, index, saved.excused_through);
  if (saved.on_time && ResumeWalk(state, index, *saved.on_time, load_time)) return;
  if (state.now < load_time) state.Schedule(index, state.now);
}

// Begins the replay of those who were saved from now until `end`, in which time no flag changes.
void ResumeBefore(SimState& state, const Snapshot& snapshot, GameTime end, GameTime load_time) {
  const GameTime begin = state.now;
  for (const NpcIndex index : state.roster().by_id()) {
    const std::optional<SavedPlace>& saved = snapshot.places[index];
    if (saved && saved->as_of >= begin && saved->as_of < end)
      Resume(state, index, *saved, load_time);
  }
  state.now = begin;
}

// No raid catches one that is away, and its record does not yet say that it is. A follower may be
// away because its leader is, so those with leaders are tried again until no more turn out to be.
void KeepAway(SimState& state, std::vector<NpcIndex> undecided) {
  for (bool has_found = true; std::exchange(has_found, false);) {
    std::erase_if(undecided, [&](NpcIndex index) {
      const Decision decision = Decide(state, index, state.now, EntryLookup::kDue);
      const Appointment& due = decision.appointment;
      if (due.plan->act->mode != Mode::kAway || due.stop.spot != state.npcs[index].place) {
        return decision.leaders.empty();
      }
      TakeUp(state, index, decision);
      has_found = true;
      return true;
    });
  }
}

}  // namespace

SavedPlace PlaceToSave(const SimState& state, NpcIndex index) {
  const Npc& npc = state.npcs[index];
  const NpcView view = state.ViewOf(index);
  SavedPlace saved{state.now, npc.place,   view.origin(),
                   {},        npc.excused, ExcusedThrough(state, index)};
  if (!npc.moving()) return saved;
  const Walk walk = view.walk();
  if (const Origin here = view.PresentOrigin(); here.point != saved.at.point) saved.at = here;
  if (npc.state != State::kWalking || npc.arrival > npc.deadline) return saved;
  if (const Appointment due = DueAppointment(state, index); due.stop.spot == npc.goal) {
    if (!due.leader) {  // A follower's walk is made again from its leader's.
      saved.on_time = {npc.arrival, nav::LengthOf(saved.at.point, walk.RouteAfter(state.now).get(),
                                                  npc.goal.point)};
    }
    // Whatever has changed, it is going the right way, and needs an excuse only to arrive late.
    const GameTime through = std::max(saved.excused_through.value_or(due.start), due.start);
    saved.excused = through > due.start || npc.arrival > due.start;
    saved.excused_through = saved.excused ? std::optional(through) : std::nullopt;
  }
  return saved;
}

SavedExtras ExtrasToSave(const SimState& state, NpcIndex index) {
  return {state.seats.SeatOf(index), state.seats.RefusalsOf(index),
          state.drivers.AssignmentOf(index), state.drivers.RaidsOf(index)};
}

// An NPC's place is saved again whenever its driver changes. So it kept its saved driver from then
// until now, and the replay runs with each NPC pinned to that driver.
Simulation Restore(ScheduleContext context, const Directions& directions, const Snapshot& snapshot,
                   GameTime now) {
  const GameTime earliest = EarliestOf(snapshot, now);
  SimState state(std::move(context), earliest);
  state.absences = snapshot.absences;
  state.drivers.Replace(directions);
  RestoreExtras(state, snapshot);

  std::vector<NpcIndex> unsaved;
  for (const NpcIndex index : state.roster().by_id()) {
    if (!snapshot.places[index]) unsaved.push_back(index);
  }
  // If there are any, the last jump is the earliest time.
  const bool has_just_jumped = snapshot.last_jump == now;
  if (has_just_jumped) Land(state, unsaved);

  Drivers all_drivers = std::exchange(state.drivers, state.drivers.Pinned(state.roster()));
  if (!has_just_jumped) Land(state, unsaved);
  for (GameTime end = earliest; end <= now;) {
    end = state.context.NextFlagChange();
    ResumeBefore(state, snapshot, end, now);
    RunTo(state, std::min(end, now));
  }
  state.drivers = std::move(all_drivers);
  for (Npc& npc : state.npcs) npc.undirected = false;
  state.returns = Returns(state.world(), directions);

  std::vector<NpcIndex> undecided;
  for (const NpcIndex index : state.roster().by_id()) {
    if (state.npcs[index].exists()) continue;
    state.Schedule(index, now);
    if (!state.drivers.raids().empty()) undecided.push_back(index);
  }
  KeepAway(state, std::move(undecided));
  for (const NpcIndex index : state.roster().by_id()) {
    const Npc& npc = state.npcs[index];
    const bool has_just_landed = !snapshot.places[index] && has_just_jumped;
    if (npc.exists() && (has_just_landed || !state.drivers.empty())) Reconsider(state, index);
  }
  FinishInstant(state);
  return Simulation(std::move(state));
}

}  // namespace belfry::sim
