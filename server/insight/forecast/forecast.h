#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "belfry/v1/forecast.pb.h"
#include "insight/forecast/certainty_tracker.h"
#include "insight/forecast/seat_contention.h"

namespace belfry::insight {

// See PreviewRequest.
struct WhatIf {
  std::vector<sim::FlagIndex> toggled;
  bool timetable_only = false;
};

// See ForecastRequest.
struct ForecastQuery {
  std::vector<sim::NpcIndex> npcs;  // In order of id.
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
  Forecast(const sim::Simulation& whole, ForecastScope scope, ForecastQuery question);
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
    sim::NpcIndex npc = 0;
    CertaintyTracker tracker;
    v1::Itinerary itinerary;
    size_t bytes = 0;
    bool open = false;  // Its last stretch is still going on.
  };

  void EndTalksAndControl();
  void ApplyWhatIf(const WhatIf& what_if);
  void Step();
  bool IsAnswered() const;
  void EnforceSizeLimit();
  Timeline* TimelineOf(sim::NpcIndex npc);
  bool MatchesQuestion(const sim::Npc& npc) const;
  void BeginStretch(Timeline& timeline);
  void EndStretch(Timeline& timeline);

  ForecastQuery question_;
  ForecastScope scope_;
  sim::Simulation simulation_;
  std::vector<Timeline> timelines_;  // In order of index.
  bool recording_ = false;
  size_t bytes_ = 0;
  int64_t work_ = 0;
  std::string first_dropped_;
  std::set<sim::MarkerIndex> assumed_seats_;
};

// A conservative filter for the NPCs that may stay at a marker: it has false positives, but no
// false negatives.
class VisitorFilter {
 public:
  VisitorFilter(const sim::Simulation& simulation, sim::MarkerIndex marker);

  bool MayInclude(sim::NpcIndex npc) const;

 private:
  bool LeadThere(std::span<const sim::Plan> plans) const;

  const sim::Simulation& simulation_;
  sim::MarkerIndex marker_;
  std::vector<bool> routines_;  // By routine: whether it may lead to the marker.
};

}  // namespace belfry::insight
