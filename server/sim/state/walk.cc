#include "sim/state/walk.h"

#include <algorithm>
#include <span>
#include <utility>

namespace belfry::sim {

Walk::Walk(const Npc& npc, const Origin& from, std::shared_ptr<const Route> route)
    : npc_(npc), from_(from), route_(std::move(route)), steps_(route_ ? route_->steps.size() : 0) {
  if (steps_ == 0) return;
  to_route_ = nav::Distance(from.point, PointOf(1));
  length_ = to_route_ + route_->steps.back().along + nav::Distance(PointOf(steps_), npc.goal.point);
}

// Rounded up, so that however short its first leg, a walk begins where the NPC stood.
GameTime Walk::TimeOf(size_t waypoint) const {
  if (waypoint > steps_) return npc_.arrival;
  if (waypoint == 0 || length_ == 0) return npc_.departed;
  const int64_t along = to_route_ + route_->steps[waypoint - 1].along;
  return npc_.departed + nav::ShareRoundedUp(npc_.arrival - npc_.departed, along, length_);
}

Point Walk::PositionAt(GameTime time) const {
  const size_t leg = LegAt(time);
  const GameTime begun = TimeOf(leg);
  return nav::Between(PointOf(leg), PointOf(leg + 1), time - begun, TimeOf(leg + 1) - begun);
}

Origin Walk::OriginAt(GameTime time) const {
  const size_t leg = LegAt(time);
  const Point here = PositionAt(time);
  if (leg > 0) return {here, leg == steps_ ? npc_.OriginAtGoal().marker : kNoMarker};
  const bool across_country = steps_ == 0 && from_.marker != npc_.OriginAtGoal().marker;
  return {here, across_country && here != from_.point ? kNoMarker : from_.marker};
}

std::optional<Facing> Walk::HeadingAt(GameTime time) const {
  const size_t leg = LegAt(time);
  return nav::Heading(PointOf(leg), PointOf(leg + 1));
}

std::shared_ptr<const Route> Walk::RouteAfter(GameTime time) const {
  const size_t leg = LegAt(time);
  if (leg == 0) return route_;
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

Box Walk::BoundsFrom(GameTime time) const {
  const size_t leg = LegAt(time);
  Box box = nav::BoxAround(PointOf(leg), PointOf(leg));
  for (size_t next = leg + 1; next < size() && !IsBehindDoor(next); ++next) {
    box = nav::Joined(box, PointOf(next));
  }
  return box;
}

GameTime Walk::FirstTimeIn(const Area& area, GameTime time, int32_t margin_mm) const {
  const std::optional<Box> bounds = nav::Bounds(area, margin_mm);
  for (size_t leg = LegAt(time); bounds && leg <= steps_; ++leg) {
    if (!nav::Overlap(*bounds, nav::BoxAround(PointOf(leg), PointOf(leg + 1))) ||
        IsBehindDoor(leg + 1))
      continue;
    const std::optional<nav::Stretch> inside =
        nav::Crossing(area, PointOf(leg), PointOf(leg + 1), margin_mm);
    if (!inside) continue;
    const GameTime begun = TimeOf(leg);
    const auto at = [&](double fraction) {
      return begun + std::chrono::ceil<GameDuration>(fraction * (TimeOf(leg + 1) - begun));
    };
    if (at(inside->end) >= time) return std::max(time, at(inside->begin));
  }
  return kNever;
}

GameTime Walk::FirstTimeOut(const Area& area, GameTime time, int32_t margin_mm) const {
  for (size_t leg = LegAt(time); leg <= steps_; ++leg) {
    const std::optional<nav::Stretch> inside =
        IsBehindDoor(leg + 1) ? std::nullopt
                              : nav::Crossing(area, PointOf(leg), PointOf(leg + 1), margin_mm);
    if (inside && inside->begin == 0 && inside->end == 1) continue;
    const GameTime begun = TimeOf(leg);
    if (!inside) return std::max(time, begun);
    const auto at = [&](double fraction) {
      return begun + std::chrono::floor<GameDuration>(fraction * (TimeOf(leg + 1) - begun));
    };
    if (inside->begin > 0 && time <= at(inside->begin)) return std::max(time, begun);
    if (inside->end < 1) return std::max(time, at(inside->end));
  }
  return kNever;
}

// The last leg that has begun, so a door is crossed at the instant that the NPC reaches it.
size_t Walk::LegAt(GameTime time) const {
  if (time < npc_.departed || steps_ == 0) return 0;
  if (time >= npc_.arrival) return steps_;
  const GameDuration whole = npc_.arrival - npc_.departed;
  const int64_t along = nav::ShareRoundedDown(time - npc_.departed, length_, whole.count()).count();
  const std::span<const Route::Step> steps = route_->steps;
  return std::ranges::upper_bound(steps, along - to_route_, {}, &Route::Step::along) -
         steps.begin();
}

bool Walk::IsBehindDoor(size_t waypoint) const {
  return waypoint <= steps_ && route_->steps[waypoint - 1].door;
}

}  // namespace belfry::sim
