#include "sim/state/npc_view.h"

namespace belfry::sim {

std::shared_ptr<const Route> NpcView::route() const {
  if (npc.course == Course::kStraight) return nullptr;
  if (npc.course == Course::kOwn) return overrides.RouteOf(index);
  return context.router().BestRoute(origin(), npc.goal);
}

Point NpcView::position() const { return npc.moving() ? walk().PositionAt(now) : origin().point; }

// Most walks are unwatched, so this gives a loose box to avoid looking up the route.
Box NpcView::Bounds() const {
  const Origin from = origin();
  if (!npc.moving()) return nav::BoxAround(from.point, from.point);
  if (npc.course != Course::kShortest) return walk().BoundsFrom(now);
  const int64_t length = context.router().Find(from, npc.goal).value_or(Way()).length;
  return nav::BoxAroundAnyWay(from.point, npc.goal.point, length);
}

}  // namespace belfry::sim
