#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/distance.h"
#include "nav/spot.h"

namespace belfry::nav {

using base::Distance;

// A 2D axis-aligned bounding box (AABB) in one space, edges included.
struct Box {
  SpaceIndex space = 0;
  int32_t min_x = 0;
  int32_t min_y = 0;
  int32_t max_x = 0;
  int32_t max_y = 0;

  bool operator==(const Box&) const = default;
};

inline Box BoxAround(const Point& a, const Point& b) {
  return {a.space, std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x, b.x), std::max(a.y, b.y)};
}

Box Joined(const Box& box, const Point& point);
Box Grown(const Box& box, int32_t margin_mm);

inline bool Overlap(const Box& a, const Box& b) {
  return a.space == b.space && a.min_x <= b.max_x && b.min_x <= a.max_x && a.min_y <= b.max_y &&
         b.min_y <= a.max_y;
}

// A bounding box of every path of this length from `a` to `b`, in one space.
Box BoxAroundAnyWay(const Point& a, const Point& b, int64_t length);

// Linear interpolation: the point reached after `elapsed` of a straight walk that takes `total`.
// Clients use the same operations, so that all agree to the millimetre.
Point Between(const Point& from, const Point& to, GameDuration elapsed, GameDuration total);

// The point of the straight line from `a` to `b` that is nearest to `point`.
Point NearestBetween(const Point& a, const Point& b, const Point& point);

// `time` × `parts` ÷ `whole`, without overflow.
GameDuration ShareRoundedDown(GameDuration time, int64_t parts, int64_t whole);
GameDuration ShareRoundedUp(GameDuration time, int64_t parts, int64_t whole);

// The direction from one point to another, unless one is right above the other.
std::optional<Facing> Heading(const Point& from, const Point& to);

}  // namespace belfry::nav
