#pragma once

#include <memory>
#include <optional>

#include "nav/area.h"
#include "sim/state/npc.h"

namespace belfry::sim {

// The walk of a moving NPC as waypoints with their times: where it began, its route, and its goal.
// The leg numbered i leads from waypoint i to the next. It is a view, and costs little to make.
class Walk {
 public:
  // `route` is null for a straight line.
  Walk(const Npc& npc, const Origin& from, std::shared_ptr<const Route> route);

  size_t size() const { return steps_ + 2; }
  const Point& PointOf(size_t waypoint) const {
    if (waypoint == 0) return from_.point;
    return waypoint > steps_ ? npc_.goal.point : route_->steps[waypoint - 1].point;
  }
  GameTime TimeOf(size_t waypoint) const;
  bool IsBehindDoor(size_t waypoint) const;

  Point PositionAt(GameTime time) const;
  Origin OriginAt(GameTime time) const;
  std::optional<Facing> HeadingAt(GameTime time) const;

  // What is left of the route at `time`.
  std::shared_ptr<const Route> RouteAfter(GameTime time) const;

  // When it first crosses a door at or after `time`, if it does.
  GameTime DoorFrom(GameTime time) const;

  // The bounding box of the walk from `time` until a door or its end.
  Box BoundsFrom(GameTime time) const;

  // The first time, from `time` on, at which it is at most `margin_mm` beyond a circle or a box, if
  // there is one.
  GameTime FirstTimeIn(const Area& area, GameTime time, int32_t margin_mm = 0) const;

  // The same for being further out than that.
  GameTime FirstTimeOut(const Area& area, GameTime time, int32_t margin_mm) const;

 private:
  size_t LegAt(GameTime time) const;

  const Npc& npc_;
  Origin from_;
  std::shared_ptr<const Route> route_;
  size_t steps_;
  int64_t to_route_ = 0;  // Millimetres.
  int64_t length_ = 0;
};

}  // namespace belfry::sim
