#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "belfry/v1/forecast.pb.h"
#include "insight/forecast/seat_contention.h"

namespace belfry::insight {

// Tracks whether one NPC's forecast depends on a contested or assumed seat. Such a seat may leave
// the NPC elsewhere and so delay what follows: the forecast is uncertain until the NPC has stood
// still for long enough to absorb the longest detour.
class CertaintyTracker {
 public:
  // A seat that the NPC already holds or has been refused is certain, unless the clock will jump.
  CertaintyTracker(const sim::Simulation& simulation, const ForecastScope& scope, sim::NpcIndex npc,
                   bool jump);

  v1::Certainty certainty() const { return certainty_; }
  sim::MarkerIndex marker() const { return marker_; }  // The seat's, if uncertain.

  // Whether the uncertainty can end through the passing of time alone.
  bool is_fading() const { return standing_since_ != base::kNever; }

  // Call whenever the NPC or its seat changes. Returns whether certainty() or marker() changed.
  bool Update();

 private:
  // The result of the NPC's last request for a seat.
  struct Seating {
    std::optional<sim::HeldSeat> held;
    std::optional<sim::MarkerIndex> refused_at;
    base::GameTime refused_for;

    bool operator==(const Seating&) const = default;
  };

  Seating SeatingNow() const;
  v1::Certainty CertaintyOf(const Seating& seating, sim::MarkerIndex marker) const;
  void NoteOutcomes();
  void AllowForWayChange();
  base::GameDuration LongestDetour() const;

  const sim::Simulation& simulation_;
  const ForecastScope& scope_;
  sim::NpcIndex npc_;
  std::optional<Seating> initial_seating_;  // The initial seating, until it changes.
  v1::Certainty certainty_ = v1::CERTAINTY_SURE;
  sim::MarkerIndex marker_ = 0;
  // While it is uncertain: each seat that it wanted, with each spot that it might have had instead.
  std::vector<std::pair<nav::Spot, nav::Spot>> detours_;
  sim::Closure closure_ = sim::kAllOpen;  // As of the last update.
  base::GameDuration delay_to_absorb_{};
  base::GameTime standing_since_ = base::kNever;
};

}  // namespace belfry::insight
