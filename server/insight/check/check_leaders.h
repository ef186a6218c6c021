#pragma once

#include "insight/check/findings.h"
#include "sim/schedule/planner.h"

namespace belfry::insight {

// Warns of plans whose leader is away or out of reach whenever they are tried.
class LeaderChecker {
 public:
  explicit LeaderChecker(const CaseEnumerator& cases) : cases_(cases) {}

  // A plan that follows, and that is tried in the present case.
  void Try(sim::NpcIndex npc, const sim::Plan& plan, const sim::Task& task);
  void Report(Findings& findings) const { absent_.Report(kAbsentLeader, findings); }

 private:
  const CaseEnumerator& cases_;
  ConstantFaults absent_;
};

}  // namespace belfry::insight
