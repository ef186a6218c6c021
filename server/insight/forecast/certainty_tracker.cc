#include "insight/forecast/certainty_tracker.h"

#include <algorithm>
#include <utility>

#include "insight/forecast/seat_contention.h"
#include "sim/behaviour/decision.h"

namespace belfry::insight {
namespace {

// Had it started from elsewhere, a follower might not be with its leader, however long it has
// stood: it joins before its entry starts only if it is near, and not at all if it must soon leave
// again.
bool MayStayApart(const sim::Simulation& simulation, sim::NpcIndex npc) {
  const sim::Following* following = simulation.state().FollowingOf(npc);
  return following != nullptr &&
         (simulation.now() < following->start || following->next_start != base::kNever);
}

}  // namespace

CertaintyTracker::CertaintyTracker(const sim::Simulation& simulation, const ForecastScope& scope,
                                   sim::NpcIndex npc, bool jump)
    : simulation_(simulation), scope_(scope), npc_(npc) {
  if (jump) return;
  // A place in a queue goes on depending on those ahead.
  const Seating seating = SeatingNow();
  if (seating.held && simulation.world().markers[seating.held->marker].queue &&
      scope.assumed_free.contains(seating.held->marker)) {
    Update(nullptr);
  } else {
    initial_seating_ = seating;
  }
}

bool CertaintyTracker::Update(const CertaintyTracker* leader) {
  const Seating seating = SeatingNow();
  if (initial_seating_ != seating) initial_seating_.reset();
  const Doubt before = doubt_;
  const base::GameTime now = simulation_.now();
  if (is_fading()) delay_to_absorb_ -= now - std::exchange(standing_since_, base::kNever);
  if (!doubt_.is_sure()) AllowForWayChange();

  Doubt cause = initial_seating_ ? Doubt() : DoubtOf(seating);
  if (leader != nullptr && leader->doubt_.IsWorseThan(cause)) cause = leader->doubt_;
  if (!cause.is_sure()) {
    doubt_ = cause;
    NoteOutcomes(leader);
    delay_to_absorb_ = std::max(delay_to_absorb_, LongestDetour());
  } else if (delay_to_absorb_ <= base::GameDuration(0)) {
    doubt_ = {};
    detours_.clear();
  } else if (!simulation_.npc(npc_).moving() && !MayStayApart(simulation_, npc_)) {
    standing_since_ = now;
  }
  return doubt_ != before;
}

// Moving up a queue is no new request.
CertaintyTracker::Seating CertaintyTracker::SeatingNow() const {
  const sim::Refusals refusals = simulation_.seats().RefusalsOf(npc_);
  Seating seating{.held = simulation_.seats().SeatOf(npc_), .refused_for = refusals.task_start};
  if (seating.held && simulation_.world().markers[seating.held->marker].queue)
    seating.held->seat = 0;
  if (!refusals.markers.empty()) seating.refused_at = refusals.markers.front();
  return seating;
}

Doubt CertaintyTracker::DoubtOf(const Seating& seating) const {
  const sim::MarkerIndex marker =
      seating.refused_at.value_or(seating.held ? seating.held->marker : nav::kNoMarker);
  if (scope_.assumed_free.contains(marker)) return {v1::CERTAINTY_SEAT_ASSUMED, marker};
  const bool is_contested = seating.refused_at || scope_.contested.contains(marker);
  return is_contested ? Doubt{v1::CERTAINTY_SEAT_CONTESTED, marker} : Doubt();
}

// A follower makes its leader's detours, and takes another plan if one of them is to go away.
void CertaintyTracker::NoteOutcomes(const CertaintyTracker* leader) {
  const base::GameTime now = simulation_.now();
  closure_ = simulation_.state().closure();
  if (!simulation_.context().has_closables()) detours_.clear();
  // After a jump it is at the entry in force, though the next may be due.
  for (const sim::EntryLookup lookup : {sim::EntryLookup::kInForce, sim::EntryLookup::kDue}) {
    const sim::Task task = sim::SlotAt(simulation_.state(), npc_, now, lookup).task;
    const sim::Planner planner = PlannerOf(simulation_.ViewOf(npc_), task, now);
    const auto outcomes = OutcomesOf(planner, task, [](sim::MarkerIndex) { return true; });
    const nav::Spot& first = outcomes.front().stop.spot;
    for (const sim::Choice& other : outcomes) NoteDetour({first, other.stop.spot});
    if (leader == nullptr) continue;
    const auto no_leader = [](sim::NpcIndex, const sim::Plan&) {
      return std::optional<sim::Stop>();
    };
    NoteDetour(
        {first, planner.Choose(task, sim::Planner::EverySeatFree{planner}, no_leader).stop.spot});
  }
  if (leader == nullptr) return;
  for (const Detour& detour : leader->detours_) NoteDetour(detour);
}

void CertaintyTracker::NoteDetour(const Detour& detour) {
  if (std::ranges::count(detours_, detour) == 0) detours_.push_back(detour);
}

// While closed ways part two outcomes, where the NPC is goes on depending on which it had.
void CertaintyTracker::AllowForWayChange() {
  const sim::Closure closure = simulation_.state().closure();
  const auto is_parted = [&](const Detour& detour) {
    const auto& [seat, other] = detour;
    return !sim::HasWay(simulation_.context(), OriginFrom(seat), other, closure) ||
           !sim::HasWay(simulation_.context(), OriginFrom(other), seat, closure);
  };
  if (std::exchange(closure_, closure) != closure ||
      (closure != sim::kAllOpen && std::ranges::any_of(detours_, is_parted))) {
    delay_to_absorb_ = std::max(delay_to_absorb_, LongestDetour());
  }
}

// No outcome of a task delays the NPC more than walking from the seat to it and back.
base::GameDuration CertaintyTracker::LongestDetour() const {
  const sim::Planner planner(simulation_.context(), npc_);
  base::GameDuration longest(1);
  for (const auto& [seat, other] : detours_) {
    longest = std::max(longest, planner.WalkingTime(seat, other, closure_) +
                                    planner.WalkingTime(other, seat, closure_));
  }
  return longest;
}

}  // namespace belfry::insight
