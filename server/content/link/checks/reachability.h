#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "content/link/checks/regions.h"
#include "content/link/draft.h"
#include "content/link/scope.h"
#include "content/model/world.h"

namespace belfry::content {

// Finds the routines and NPCs that go to markers of more than one region. Give it each as it is
// linked, the routines first. It does nothing once there is another error.
class ReachabilityChecker {
 public:
  ReachabilityChecker(Scope& scope, const World& world,
                      std::span<const RoutineReferences> routines);

  void Check(RoutineIndex index, const RoutineDraft& routine);
  void Check(const Character& npc, const NpcDraft& written);
  void Check(const Character& members, const CrowdDraft& written);

  // Unset if the map has an error.
  const std::optional<Regions>& regions() const { return regions_; }

  // By the reference that is at fault: one for each, however many NPCs share it.
  const std::map<Location, std::string>& errors() const { return errors_; }

 private:
  class SameRegionCheck;

  std::optional<SameRegionCheck> Begin(std::string_view kind, std::string_view id);
  void VisitPlan(const PlanDraft& plan, SameRegionCheck& check);
  void VisitVariants(const Character& npc, const NpcDraft& written, SameRegionCheck& check) const;
  void VisitHomesOf(RoutineIndex usual, const Character& npc, SameRegionCheck& check) const;

  Scope& scope_;
  const World& world_;
  std::span<const RoutineReferences> routines_;
  std::optional<Regions> regions_;
  // For each routine, one representative of the markers that its entries name.
  std::vector<std::optional<MarkerIndex>> representatives_;
  std::map<Location, std::string> errors_;
};

}  // namespace belfry::content
