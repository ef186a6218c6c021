#include "sim/state/walk_overrides.h"

#include <algorithm>
#include <utility>

#include "base/compact_containers.h"

namespace belfry::sim {

void WalkOverrides::SetPlace(NpcIndex index, Npc& npc, Spot place, Origin origin) {
  if (npc.displaced) base::EraseAndShrink(origins_, index);
  npc.place = place;
  npc.off_spot = origin.point != place.point;
  npc.displaced = npc.off_spot || origin.marker != place.marker;
  if (npc.displaced) origins_[index] = origin;
}

void WalkOverrides::SetCourse(NpcIndex index, Npc& npc, Way way) {
  if (npc.course != Course::kStraight) routes_.Set(index, nullptr);
  npc.course = way.course;
  npc.has_doors = way.course == Course::kShortestWithDoors;
  if (way.course != Course::kOwn) return;
  npc.has_doors = std::ranges::any_of(way.own_route->steps, &Route::Step::door);
  routes_.Set(index, std::move(way.own_route));
}

void WalkOverrides::Copy(const WalkOverrides& whole, NpcIndex original, NpcIndex index) {
  origins_.erase(index);
  if (whole.origins_.contains(original)) origins_[index] = whole.origins_.at(original);
  const std::shared_ptr<const Route>* route = whole.RouteOf(original);
  routes_.Set(index, route == nullptr ? nullptr : *route);
}

}  // namespace belfry::sim
