#include "sim/walk.h"

#include <algorithm>

namespace belfry::sim {

Walk::Walk(const Npc& npc) : npc_(npc), steps_(npc.route ? npc.route->steps.size() : 0) {
  if (steps_ == 0) return;
  to_route_ = Distance(npc.at.point, PointOf(1));
  length_ = LengthOf(npc.at.point, npc.route.get(), npc.goal.point);
}

const Point& Walk::PointOf(size_t waypoint) const {
  if (waypoint == 0) return npc_.at.point;
  return waypoint > steps_ ? npc_.goal.point : npc_.route->steps[waypoint - 1].point;
}

// Rounded up, so that however short its first leg, a walk begins where the NPC stood.
GameTime Walk::TimeOf(size_t waypoint) const {
  if (waypoint > steps_) return npc_.arrival;
  if (waypoint == 0 || length_ == 0) return npc_.departed;
  const int64_t along = to_route_ + npc_.route->steps[waypoint - 1].along;
  return npc_.departed + ShareRoundedUp(npc_.arrival - npc_.departed, along, length_);
}

Point Walk::PositionAt(GameTime time) const {
  const size_t leg = LegAt(time);
  const GameTime begun = TimeOf(leg);
  return Between(PointOf(leg), PointOf(leg + 1), time - begun, TimeOf(leg + 1) - begun);
}

Footing Walk::FootingAt(GameTime time) const {
  const size_t leg = LegAt(time);
  const Point here = PositionAt(time);
  if (leg > 0) return {here, leg == steps_ ? npc_.FootingAtGoal().yard : kNoMarker};
  const bool across_country = steps_ == 0 && npc_.at.yard != npc_.FootingAtGoal().yard;
  return {here, across_country && here != npc_.at.point ? kNoMarker : npc_.at.yard};
}

std::optional<Facing> Walk::HeadingAt(GameTime time) const {
  const size_t leg = LegAt(time);
  return Heading(PointOf(leg), PointOf(leg + 1));
}

std::shared_ptr<const Route> Walk::RouteAfter(GameTime time) const {
  const size_t leg = LegAt(time);
  if (leg == 0) return npc_.route;
  if (leg == steps_) return nullptr;
  auto rest = std::make_shared<Route>();
  for (size_t next = leg + 1; next <= steps_; ++next) rest->Add(PointOf(next), IsBehindDoor(next));
  return rest;
}

GameTime Walk::DoorFrom(GameTime time) const {
  for (size_t waypoint = 1; waypoint <= steps_; ++waypoint) {
    if (IsBehindDoor(waypoint) && TimeOf(waypoint) >= time) return TimeOf(waypoint);
  }
  return kNever;
}

Box Walk::ReachFrom(GameTime time) const {
  const size_t leg = LegAt(time);
  Box box = BoxAround(PointOf(leg), PointOf(leg));
  for (size_t next = leg + 1; next < size() && !IsBehindDoor(next); ++next) {
    box = Joined(box, PointOf(next));
  }
  return box;
}

GameTime Walk::FirstTimeIn(const Area& area, GameTime time) const {
  for (size_t leg = LegAt(time); leg <= steps_; ++leg) {
    if (IsBehindDoor(leg + 1)) continue;
    const std::optional<Stretch> inside = Crossing(area, PointOf(leg), PointOf(leg + 1));
    if (!inside) continue;
    const GameTime begun = TimeOf(leg);
    const auto at = [&](double fraction) {
      return begun + std::chrono::ceil<GameDuration>(fraction * (TimeOf(leg + 1) - begun));
    };
    if (at(inside->end) >= time) return std::max(time, at(inside->begin));
  }
  return kNever;
}

// The last that has begun, so a door is behind it from the moment that it gets there.
size_t Walk::LegAt(GameTime time) const {
  size_t low = 0;
  for (size_t high = steps_; low < high;) {
    const size_t middle = (low + high + 1) / 2;
    if (TimeOf(middle) <= time) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

bool Walk::IsBehindDoor(size_t waypoint) const {
  return waypoint <= steps_ && npc_.route->steps[waypoint - 1].door;
}

}  // namespace belfry::sim
