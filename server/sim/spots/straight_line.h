#pragma once

#include <cstdlib>
#include <optional>
#include <vector>

#include "ground/mesh.h"
#include "sim/types.h"

// Walks in a straight line, which need no search.
namespace belfry::sim {

// A point, with the triangle under it if it is on a level's ground.
using Footing = ground::Position;

inline bool IsOnGround(const Footing& footing) { return footing.triangle != ground::kNoTriangle; }

// Of two points that are the same from above.
inline bool IsOnSameStorey(const Point& a, const Point& b) { return std::abs(a.z - b.z) <= 100; }

// The point that is `part` of `whole` along a straight line.
inline Point PartWay(const Point& from, const Point& to, int64_t part, int64_t whole) {
  return nav::Between(from, to, GameDuration(part), GameDuration(whole));
}

Footing FootingAt(const World& world, const Point& point);

// Where a straight walk to the x and y of `to` ends. Unset if it would leave the ground, or enter
// or leave a gate. Nothing stops one that begins off the ground.
std::optional<Footing> WalkStraight(const World& world, const Footing& from, const Point& to);

// Whether that walk ends at `to`, and not on another storey.
bool CanWalkStraight(const World& world, const Footing& from, const Point& to);

// Whether a straight walk keeps to the ground, whatever the gates. It does in a space with no
// level.
bool StaysOnGround(const World& world, const Point& from, const Point& to);

// The points between `from` and `to` that keep such a walk on uneven ground.
std::vector<Point> PointsOverSlopes(const World& world, const Point& from, const Point& to);

// Such a walk, in the form that the router gives.
Way StraightWay(const World& world, const Point& from, const Point& to);

}  // namespace belfry::sim
