#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <utility>

#include "base/paged_array.h"
#include "sim/state/npc.h"

namespace belfry::sim {

// Sparse side tables for the few NPCs that have an origin other than their place, or a route of
// their own, or whose walk has been looked at. That keeps the Npc record small.
class WalkOverrides {
 public:
  Origin OriginOf(NpcIndex index, const Npc& npc) const {
    return npc.displaced ? origins_.at(index) : OriginFrom(npc.place);
  }

  // Null if the NPC holds no route. One with its own always does.
  const std::shared_ptr<const Route>* RouteOf(NpcIndex index) const { return routes_.Find(index); }

  void Prefetch(NpcIndex index) const { routes_.Prefetch(index); }

  // Keeps the points of a shared route until the NPC's course changes, whatever the router's cache
  // drops. It changes no result.
  std::shared_ptr<const Route> Hold(NpcIndex index, std::shared_ptr<const Route> route) const {
    routes_.Set(index, route);
    return route;
  }

  // Sets an NPC's place and origin. Nothing else may change them.
  void SetPlace(NpcIndex index, Npc& npc, Spot place, Origin origin);

  // Sets its course and route. Nothing else may change them. The length of `way` is ignored.
  void SetCourse(NpcIndex index, Npc& npc, Way way);

  // Copies the overrides of the NPC `original` in `whole` to the NPC `index` here.
  void Copy(const WalkOverrides& whole, NpcIndex original, NpcIndex index);

 private:
  absl::flat_hash_map<NpcIndex, Origin> origins_;
  mutable base::PagedArray<std::shared_ptr<const Route>> routes_;
};

}  // namespace belfry::sim
