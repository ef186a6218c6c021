#pragma once

#include <absl/container/flat_hash_set.h>

#include <span>
#include <vector>

#include "insight/forecast/known_npcs.h"
#include "sim/simulation.h"

namespace belfry::insight {

// A conservative filter for the NPCs that may stay at a marker: it has false positives, but no
// false negatives. Valid until the simulation changes.
class VisitorFilter {
 public:
  VisitorFilter(const sim::Simulation& simulation, sim::MarkerIndex marker);

  bool MayInclude(const KnownNpc& npc);

 private:
  bool MayComeByItself(const KnownNpc& npc) const;
  bool MayFollow(const KnownNpc& npc) const;
  bool LeadThere(std::span<const sim::Plan> plans) const;

  const sim::Simulation& simulation_;
  sim::MarkerIndex marker_;
  std::vector<bool> leads_there_;            // By routine: whether it may lead to the marker,
  std::vector<bool> follows_;                // and whether it has a `follow` plan.
  absl::flat_hash_set<KnownNpc> ruled_out_;  // Followers and leaders already found not to come.
};

}  // namespace belfry::insight
