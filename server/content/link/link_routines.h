#pragma once

#include <absl/container/flat_hash_set.h>

#include <tuple>
#include <vector>

#include "content/link/draft.h"
#include "content/link/scope.h"
#include "content/model/world.h"

namespace belfry::content {

// Links routines one at a time, and lets them share the parts that are equal.
class RoutineLinker {
 public:
  // `world` has its markers. The routines also share the acts of `previous`, which may be null.
  RoutineLinker(Scope& scope, const World& world, const World* previous);

  Routine Link(const RoutineDraft& draft);

  // Of partners and leaders. Call it once `world` has its NPCs and crowds.
  void WarnOfUnknownNames();

 private:
  template <typename... Parts>
  using Pools = std::tuple<absl::flat_hash_set<Parts>...>;

  std::vector<Entry> LinkEntries(const RoutineDraft& routine);
  Plan LinkPlan(const PlanDraft& draft);

  // Interning: the first part that was equal to this one.
  template <typename Part>
  Part Share(const Part& part) {
    return part.empty() ? part : *std::get<absl::flat_hash_set<Part>>(pools_).insert(part).first;
  }

  Scope& scope_;
  const World& world_;
  Pools<Shared<Act>, Shared<Condition>, Shared<Habits>, Shared<Waits>, SharedList<Place>,
        SharedList<Plan>, SharedList<SourceOffset>>
      pools_;
  std::vector<Name> unknown_partners_;  // These two name no NPC's document.
  std::vector<Name> unknown_leaders_;
};

RoutineReferences ReferencesIn(const RoutineDraft& routine);

}  // namespace belfry::content
