#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "belfry/v1/forecast.pb.h"
#include "insight/forecast/scope.h"

namespace belfry::insight {

// The seat on which a part of a forecast depends, if any.
struct Doubt {
  v1::Certainty certainty = v1::CERTAINTY_SURE;
  sim::MarkerIndex marker = 0;

  bool operator==(const Doubt&) const = default;

  bool is_sure() const { return certainty == v1::CERTAINTY_SURE; }
  bool IsWorseThan(const Doubt& other) const { return certainty > other.certainty; }
};

// Tracks whether one NPC's forecast depends on a contested or assumed seat, its own or a leader's.
// Such a seat may leave the NPC elsewhere and so delay what follows: the forecast is uncertain
// until the NPC has stood still for long enough to absorb the longest detour.
class CertaintyTracker {
 public:
  // A seat that the NPC already holds or has been refused is certain, unless the clock will jump.
  CertaintyTracker(const sim::Simulation& simulation, const ForecastScope& scope, sim::NpcIndex npc,
                   bool jump);

  sim::NpcIndex npc() const { return npc_; }
  const Doubt& doubt() const { return doubt_; }

  // Whether the uncertainty can end through the passing of time alone.
  bool is_fading() const { return standing_since_ != base::kNever; }

  // Call whenever the NPC or its seat changes. `leader` is the least certain of those that it
  // depends on, or null if they are sure. Returns whether doubt() changed.
  bool Update(const CertaintyTracker* leader);

 private:
  using Detour = std::pair<nav::Spot, nav::Spot>;

  // The result of the NPC's last request for a seat.
  struct Seating {
    std::optional<sim::HeldSeat> held;
    std::optional<sim::MarkerIndex> refused_at;
    base::GameTime refused_for;

    bool operator==(const Seating&) const = default;
  };

  Seating SeatingNow() const;
  Doubt DoubtOf(const Seating& seating) const;
  void NoteOutcomes(const CertaintyTracker* leader);
  void NoteDetour(const Detour& detour);
  void AllowForWayChange();
  base::GameDuration LongestDetour() const;

  const sim::Simulation& simulation_;
  const ForecastScope& scope_;
  sim::NpcIndex npc_;
  std::optional<Seating> initial_seating_;  // The initial seating, until it changes.
  Doubt doubt_;
  // While it is uncertain: each seat that it wanted, with each spot that it might have had instead.
  std::vector<Detour> detours_;
  sim::Closure closure_ = sim::kAllOpen;  // As of the last update.
  base::GameDuration delay_to_absorb_{};
  base::GameTime standing_since_ = base::kNever;
};

}  // namespace belfry::insight
