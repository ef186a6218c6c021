#include "sim/state/npc_view.h"

namespace belfry::sim {

std::shared_ptr<const Route> NpcView::route() const {
  if (npc.course == Course::kStraight) return nullptr;
  if (const auto* held = overrides.RouteOf(index)) return *held;
  return overrides.Hold(index, context.router().BestRoute(origin(), npc.goal));
}

// On a level the ground between a marker and its spots is not open, and a route leads through it.
Origin NpcView::PresentOrigin() const {
  const Origin from = origin();
  if (!npc.moving()) return from;
  Origin here = walk().OriginAt(now);
  const bool is_at_level_marker =
      here.marker != kNoMarker &&
      context.world().markers[here.marker].triangle != ground::kNoTriangle;
  if (is_at_level_marker && here.point != from.point) here.marker = kNoMarker;
  return here;
}

// Every walk through a door needs this, watched or not, so it makes the NPC hold no route.
GameTime NpcView::FirstDoorFrom(GameTime time) const {
  const Origin from = origin();
  const auto* held = overrides.RouteOf(index);
  return Walk(npc, from, held != nullptr ? *held : context.router().BestRoute(from, npc.goal))
      .DoorFrom(time);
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
