#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "belfry/v1/forecast.pb.h"
#include "insight/forecast/certainties.h"
#include "insight/forecast/known_npcs.h"
#include "insight/forecast/scope.h"

namespace belfry::insight {

// See PreviewRequest.
struct WhatIf {
  std::vector<sim::FlagChange> flags;
  bool timetable_only = false;
};

// See ForecastRequest.
struct ForecastQuery {
  std::optional<sim::MarkerIndex> marker;
  bool next_meeting = false;
  base::GameTime from;  // Not before the present, unless it is reached by a jump.
  base::GameTime until;
  bool jump = false;
  WhatIf what_if;
};

// Predicts what some NPCs will do if nobody interferes, by running a copy of part of the
// simulation. It shares only routes with the original, which may keep running on the same thread.
class Forecast {
 public:
  // `npcs` are in order of id, and `finder` is that of `whole`.
  Forecast(const sim::Simulation& whole, ScopeFinder& finder, std::span<const KnownNpc> npcs,
           ForecastQuery question);
  Forecast(const Forecast&) = delete;
  Forecast& operator=(const Forecast&) = delete;

  // Does about a millisecond's work, and returns whether any is left.
  bool Advance();

  // The work done so far, in units of about one simulation event.
  int64_t work() const { return work_; }

  // The first NPC that was dropped to keep the response within its size limit. Empty if none was.
  const std::string& first_dropped() const { return first_dropped_; }

  // Sets all but the clock and the next page.
  void Finish(v1::ForecastResponse& out);

 private:
  // The forecast so far for one requested NPC.
  struct Timeline {
    std::optional<sim::NpcIndex> npc;  // Unset while it is removed.
    v1::Itinerary itinerary;
    size_t bytes = 0;
    bool open = false;  // Its last stretch is still going on.
  };

  void AddTimeline(const sim::Simulation& whole, const KnownNpc& original);
  void OnTransition(const sim::Transition& transition);
  void OnNotice(sim::NpcIndex npc, sim::Notice notice);
  void OnReturn(sim::NpcIndex npc);
  void EndTalksAndControl();
  void ApplyWhatIf(const WhatIf& what_if);
  void Step();
  bool IsAnswered() const;
  void EnforceSizeLimit();
  Timeline* TimelineOf(sim::NpcIndex npc);
  bool MatchesQuestion(sim::NpcIndex index) const;
  bool StaysAtItsPlace(sim::NpcIndex index) const;
  void BeginStretches(std::span<const sim::NpcIndex> npcs);
  void BeginStretch(sim::NpcIndex index);
  void EndStretch(Timeline& timeline);

  ForecastQuery question_;
  ForecastScope scope_;
  sim::Simulation simulation_;
  Certainties certainties_;
  std::vector<Timeline> timelines_;                       // In order of id.
  absl::flat_hash_map<sim::NpcIndex, size_t> positions_;  // In timelines_, unless dropped since.
  bool recording_ = false;
  size_t bytes_ = 0;
  int64_t work_ = 0;
  std::string first_dropped_;
  std::set<sim::MarkerIndex> assumed_seats_;
};

}  // namespace belfry::insight
