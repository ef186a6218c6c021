#pragma once

#include <absl/container/flat_hash_set.h>

#include <utility>
#include <vector>

#include "insight/check/check_closing_markers.h"
#include "insight/check/findings.h"
#include "sim/schedule/planner.h"

namespace belfry::insight {

// Warns of tight entries, of patrols that never move, and of routes through closing markers.
class WalkChecker {
 public:
  WalkChecker(const CaseEnumerator& cases, const sim::MarkerSet& overbooked, Findings& findings);

  // Two entries in a row, in the present case.
  void Try(sim::NpcIndex npc, const sim::Occurrence& occurrence, const sim::Occurrence& next);
  void Report() const { stuck_patrols_.Report(kStuckPatrol, findings_); }

 private:
  // Where a task may lead, and for whom, as the start of a clause.
  struct Outcome {
    sim::Choice choice;
    const char* proviso = "";
  };

  std::vector<Outcome> OutcomesFor(const sim::Planner& planner, const sim::Task& task) const;
  void TryWalk(sim::NpcIndex npc, const sim::Occurrence& occurrence, const sim::Occurrence& next,
               const Outcome& origin, const Outcome& goal);
  void TryPatrol(sim::NpcIndex npc, const sim::Plan& plan, const sim::Task& task,
                 const nav::Spot& next);

  const CaseEnumerator& cases_;
  const sim::MarkerSet& overbooked_;
  Findings& findings_;
  ClosingMarkerChecker closing_markers_;
  absl::flat_hash_set<std::pair<SourceKey, SourceKey>> tight_;
  ConstantFaults stuck_patrols_;
};

}  // namespace belfry::insight
