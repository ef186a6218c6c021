#pragma once

#include "insight/check/findings.h"
#include "sim/schedule/agenda.h"

namespace belfry::insight {

// Warns of an `until` that the next entry always overrides, and of a `vary_minutes` that its
// neighbours always cut short.
class EntryTimesChecker {
 public:
  explicit EntryTimesChecker(const CaseEnumerator& cases) : cases_(cases) {}

  // Two entries in a row, in the present case.
  void Try(sim::NpcIndex npc, const sim::Occurrence& occurrence, const sim::Occurrence& next);
  void Report(Findings& findings) const;

 private:
  void TryUntil(sim::NpcIndex npc, const content::Entry& entry, const sim::Occurrence& occurrence,
                const sim::Occurrence& next);
  void TryVariation(sim::NpcIndex npc, const content::Entry& entry,
                    const sim::Occurrence& occurrence, const sim::Occurrence& next);

  const CaseEnumerator& cases_;
  ConstantFaults untils_;
  ConstantFaults variations_;
};

}  // namespace belfry::insight
