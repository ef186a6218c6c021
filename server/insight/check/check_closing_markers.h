#pragma once

#include <absl/container/flat_hash_set.h>

#include <tuple>

#include "insight/check/findings.h"
#include "sim/schedule/planner.h"

namespace belfry::insight {

// Warns of routes that pass through a marker with a `when`, which closes only the plans there.
class ClosingMarkerChecker {
 public:
  ClosingMarkerChecker(const CaseEnumerator& cases, Findings& findings);

  // A walk that ends at `arrival`, in the present case.
  void TryWalk(const nav::Spot& from, const nav::Spot& to, sim::NpcIndex npc,
               base::GameTime arrival);
  void TryPatrol(sim::NpcIndex npc, const sim::Plan& plan, const sim::Task& task);

 private:
  sim::Closure ClosureWhileClosed(sim::MarkerIndex marker, base::GameTime time) const;

  const CaseEnumerator& cases_;
  Findings& findings_;
  sim::MarkerSet unreported_;  // The markers that have a `when` and a road.
  absl::flat_hash_set<std::tuple<sim::MarkerIndex, sim::MarkerIndex, sim::Closure>> tried_;
};

}  // namespace belfry::insight
