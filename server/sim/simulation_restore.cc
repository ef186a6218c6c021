#include <algorithm>
#include <utility>

#include "sim/simulation.h"

namespace belfry::sim {
namespace {

// A route that is rebuilt right beside a junction may differ by this much.
constexpr int64_t kSameLengthMm = 10;

GameTime EarliestOf(const Past& past, GameTime now) {
  for (const auto& saved : past.places) now = std::min(now, saved ? saved->as_of : past.last_jump);
  return now;
}

}  // namespace

SavedPlace Simulation::Save(NpcIndex index) const {
  const Npc& npc = npcs_[index];
  SavedPlace saved{now_, npc.place, SubjectOf(index).footing(), {}, npc.excused};
  if (!npc.moving()) return saved;
  const Walk walk = SubjectOf(index).walk();
  if (const Footing here = walk.FootingAt(now_); here.point != saved.at.point) saved.at = here;
  if (npc.state == State::kWalking && npc.arrival <= npc.deadline &&
      Foresee(index, now_).stop.spot == npc.goal) {
    const int64_t left = LengthOf(saved.at.point, walk.RouteAfter(now_).get(), npc.goal.point);
    saved.on_time = {npc.arrival, left};
    saved.excused = false;  // Whatever has changed, it is going the right way.
  }
  return saved;
}

Ties Simulation::TiesOf(NpcIndex index) const {
  return {seats_.SeatOf(index), seats_.RefusalsOf(index), drivers_.DutyOf(index),
          drivers_.RaidsOf(index)};
}

// Whatever makes one NPC's day depend on another's, or on the game, has its place saved anew. So
// each is brought forward alone, under the driver that it had, and drivers are reviewed at the end.
Simulation::Simulation(Setting setting, const Directions& directions, const Past& past,
                       GameTime now)
    : setting_(std::move(setting)),
      now_(past.last_jump),
      npcs_(roster().index_limit()),
      census_{npcs_.size()},
      wheel_(EarliestOf(past, now)),
      absences_(past.absences) {
  drivers_.Replace(directions);
  RestoreTies(past);

  std::vector<NpcIndex> placeless;
  for (const NpcIndex index : roster().by_id()) {
    if (!past.places[index]) placeless.push_back(index);
  }
  replaying_ = past.last_jump != now;
  Land(placeless, Cause::kJump);
  replaying_ = true;
  for (const NpcIndex index : roster().by_id()) {
    if (const std::optional<SavedPlace>& saved = past.places[index]) Resume(index, *saved, now);
  }

  RunTo(now);

  replaying_ = false;
  for (const NpcIndex index : roster().by_id()) {
    const Npc& npc = npcs_[index];
    const bool undecided = !npc.exists() || (!past.places[index] && past.last_jump == now);
    if (undecided || !drivers_.empty()) Reconsider(index);
  }
  Settle();
}

void Simulation::RestoreTies(const Past& past) {
  std::vector<std::pair<GameTime, NpcIndex>> sitters;
  for (const auto& [index, ties] : past.ties) {
    for (const Serial raid : ties.raids) drivers_.MarkCaught(index, raid);
    const std::optional<SavedPlace>& saved = past.places[index];
    if (!saved) continue;
    npcs_[index].known_to_seats = true;
    if (ties.seat) sitters.emplace_back(saved->as_of, index);
    for (const MarkerIndex marker : ties.refusals.markers) {
      seats_.TurnAway(index, marker, ties.refusals.task_start);
    }
    if (drivers_.Drives(ties.duty, roster().IdOf(index))) {
      Assign(index, ties.duty);
    } else if (ties.duty.driver != Driver::kTimetable) {
      npcs_[index].excused = true;
    }
  }
  // Where two places claim a seat, the later is right.
  std::ranges::stable_sort(sitters, std::greater(), &std::pair<GameTime, NpcIndex>::first);
  for (const auto& [as_of, index] : sitters) seats_.Hold(index, past.ties.at(index).seat);
}

// One that was saved at the time of the load is left undecided, until drivers count again.
void Simulation::Resume(NpcIndex index, const SavedPlace& saved, GameTime load_time) {
  now_ = saved.as_of;
  Npc& npc = npcs_[index];
  detours_.Put(index, npc, saved.place, saved.at);
  npc.excused = npc.excused || saved.excused;
  if (saved.on_time && ResumeWalk(index, *saved.on_time, load_time)) return;
  if (now_ < load_time) Schedule(index, now_);
}

// Returns whether the walk is still the one to make.
bool Simulation::ResumeWalk(NpcIndex index, const OnTime& walk, GameTime load_time) {
  Npc& npc = npcs_[index];
  const Decision decision = Decide(index, now_, Reading::kDue);
  const Spot& spot = decision.appointment.stop.spot;
  Trip trip = TripTo(index, spot);
  // Where roads overlap, a shorter way may turn up. After an edit, it may lead somewhere else.
  const int64_t shorter_by = walk.length_left - trip.way.length;
  const bool fits = shorter_by >= -kSameLengthMm && (shorter_by <= kSameLengthMm || !npc.excused);
  const bool has_way = trip.time > GameDuration(0) || PositionOf(index) == spot.point;
  const bool is_same = fits && has_way && walk.arrival > now_;
  // A walk that was on time only because it was excused is not so after a restart, unless that is
  // later than this place.
  const bool on_time = walk.arrival <= decision.appointment.start ||
                       npc.driver != Driver::kTimetable || now_ < load_time;
  if (!is_same || !on_time) return false;
  trip.time = walk.arrival - now_;
  npc.excused = true;
  ActOn(index, decision, std::move(trip));
  return true;
}

}  // namespace belfry::sim
