#include "insight/forecast/certainty_tracker.h"

#include <algorithm>
#include <utility>

#include "sim/behaviour/decision.h"

namespace belfry::insight {

CertaintyTracker::CertaintyTracker(const sim::Simulation& simulation, const ForecastScope& scope,
                                   sim::NpcIndex npc, bool jump)
    : simulation_(simulation), scope_(scope), npc_(npc) {
  if (!jump) initial_seating_ = SeatingNow();
}

bool CertaintyTracker::Update() {
  const Seating seating = SeatingNow();
  if (initial_seating_ == seating) return false;
  initial_seating_.reset();
  const std::pair before(certainty_, marker_);
  const base::GameTime now = simulation_.now();
  if (is_fading()) delay_to_absorb_ -= now - std::exchange(standing_since_, base::kNever);
  if (certainty_ != v1::CERTAINTY_SURE) AllowForWayChange();

  const sim::MarkerIndex marker =
      seating.refused_at.value_or(seating.held ? seating.held->marker : nav::kNoMarker);
  if (const v1::Certainty certainty = CertaintyOf(seating, marker);
      certainty != v1::CERTAINTY_SURE) {
    certainty_ = certainty;
    marker_ = marker;
    NoteOutcomes();
    delay_to_absorb_ = std::max(delay_to_absorb_, LongestDetour());
  } else if (delay_to_absorb_ <= base::GameDuration(0)) {
    certainty_ = v1::CERTAINTY_SURE;
    detours_.clear();
  } else if (!simulation_.npc(npc_).moving()) {
    standing_since_ = now;
  }
  return std::pair(certainty_, marker_) != before;
}

CertaintyTracker::Seating CertaintyTracker::SeatingNow() const {
  const sim::Refusals refusals = simulation_.seats().RefusalsOf(npc_);
  Seating seating{.held = simulation_.seats().SeatOf(npc_), .refused_for = refusals.task_start};
  if (!refusals.markers.empty()) seating.refused_at = refusals.markers.front();
  return seating;
}

v1::Certainty CertaintyTracker::CertaintyOf(const Seating& seating, sim::MarkerIndex marker) const {
  if (scope_.assumed_free.contains(marker)) return v1::CERTAINTY_SEAT_ASSUMED;
  const bool is_contested = seating.refused_at || scope_.contested.contains(marker);
  return is_contested ? v1::CERTAINTY_SEAT_CONTESTED : v1::CERTAINTY_SURE;
}

void CertaintyTracker::NoteOutcomes() {
  const base::GameTime now = simulation_.now();
  closure_ = simulation_.state().closure();
  if (!simulation_.context().has_closables()) detours_.clear();
  // After a jump it is at the entry in force, though the next may be due.
  for (const sim::EntryLookup lookup : {sim::EntryLookup::kInForce, sim::EntryLookup::kDue}) {
    const sim::Task task = sim::SlotAt(simulation_.state(), npc_, now, lookup).task;
    const auto outcomes = OutcomesOf(PlannerOf(simulation_.ViewOf(npc_), task, now), task,
                                     [](sim::MarkerIndex) { return true; });
    for (const sim::Choice& other : outcomes) {
      const std::pair detour(outcomes.front().stop.spot, other.stop.spot);
      if (std::ranges::count(detours_, detour) == 0) detours_.push_back(detour);
    }
  }
}

// While closed ways part two outcomes, where the NPC is goes on depending on which it had.
void CertaintyTracker::AllowForWayChange() {
  const sim::Closure closure = simulation_.state().closure();
  const auto is_parted = [&](const std::pair<nav::Spot, nav::Spot>& detour) {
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
