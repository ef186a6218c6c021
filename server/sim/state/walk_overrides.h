#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>

#include "sim/state/npc.h"

namespace belfry::sim {

// Sparse side tables for the few NPCs that have an origin other than their place, or a route of
// their own. The Npc record only flags whether there is an entry here, which keeps it small.
class WalkOverrides {
 public:
  Origin OriginOf(NpcIndex index, const Npc& npc) const {
    return npc.displaced ? origins_.at(index) : OriginFrom(npc.place);
  }
  const std::shared_ptr<const Route>& RouteOf(NpcIndex index) const { return routes_.at(index); }

  // Sets an NPC's place and origin. Nothing else may change them.
  void SetPlace(NpcIndex index, Npc& npc, Spot place, Origin origin);

  // Sets its course and route. Nothing else may change them. The length of `way` is ignored.
  void SetCourse(NpcIndex index, Npc& npc, Way way);

  // Copies the overrides of the NPC `original` in `whole` to the NPC `index` here.
  void Copy(const WalkOverrides& whole, NpcIndex original, NpcIndex index);

 private:
  absl::flat_hash_map<NpcIndex, Origin> origins_;
  absl::flat_hash_map<NpcIndex, std::shared_ptr<const Route>> routes_;
};

}  // namespace belfry::sim
