#include "sim/walk.h"

#include <algorithm>
#include <span>
#include <utility>

namespace belfry::sim {

Walk::Walk(const Npc& npc, const Footing& from, std::shared_ptr<const Route> route)
    : npc_(npc), from_(from), route_(std::move(route)), steps_(route_ ? route_->steps.size() : 0) {
  if (steps_ == 0) return;
  to_route_ = Distance(from.point, PointOf(1));
  length_ = to_route_ + route_->steps.back().along + Distance(PointOf(steps_), npc.goal.point);
}

// Rounded up, so that however short its first leg, a walk begins where the NPC stood.
GameTime Walk::TimeOf(size_t waypoint) const {
  if (waypoint > steps_) return npc_.arrival;
  if (waypoint == 0 || length_ == 0) return npc_.departed;
  const int64_t along = to_route_ + route_->steps[waypoint - 1].along;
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
  const bool across_country = steps_ == 0 && from_.yard != npc_.FootingAtGoal().yard;
  return {here, across_country && here != from_.point ? kNoMarker : from_.yard};
}

std::optional<Facing> Walk::HeadingAt(GameTime time) const {
  const size_t leg = LegAt(time);
  return Heading(PointOf(leg), PointOf(leg + 1));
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

Box Walk::ReachFrom(GameTime time) const {
  const size_t leg = LegAt(time);
  Box box = BoxAround(PointOf(leg), PointOf(leg));
  for (size_t next = leg + 1; next < size() && !IsBehindDoor(next); ++next) {
    box = Joined(box, PointOf(next));
  }
  return box;
}

GameTime Walk::FirstTimeIn(const Area& area, GameTime time, int32_t margin_mm) const {
  const std::optional<Box> bounds = Bounds(area, margin_mm);
  for (size_t leg = LegAt(time); bounds && leg <= steps_; ++leg) {
    if (!Overlap(*bounds, BoxAround(PointOf(leg), PointOf(leg + 1))) || IsBehindDoor(leg + 1))
      continue;
    const std::optional<Stretch> inside = Crossing(area, PointOf(leg), PointOf(leg + 1), margin_mm);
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
    const std::optional<Stretch> inside =
        IsBehindDoor(leg + 1) ? std::nullopt
                              : Crossing(area, PointOf(leg), PointOf(leg + 1), margin_mm);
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

// The last that has begun, so a door is behind it from the moment that it gets there.
size_t Walk::LegAt(GameTime time) const {
  if (time < npc_.departed || steps_ == 0) return 0;
  if (time >= npc_.arrival) return steps_;
  const GameDuration whole = npc_.arrival - npc_.departed;
  const int64_t along = ShareRoundedDown(time - npc_.departed, length_, whole.count()).count();
  const std::span<const Route::Step> steps = route_->steps;
  return std::ranges::upper_bound(steps, along - to_route_, {}, &Route::Step::along) -
         steps.begin();
}

bool Walk::IsBehindDoor(size_t waypoint) const {
  return waypoint <= steps_ && route_->steps[waypoint - 1].door;
}

}  // namespace belfry::sim
