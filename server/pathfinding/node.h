#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ground/mesh.h"
#include "pathfinding/graph.h"

namespace belfry::pathfinding {

// A direction, or the way from one point to another, seen from above.
struct Vector {
  int32_t x = 0;
  int32_t y = 0;

  bool operator==(const Vector&) const = default;
};

inline Vector VectorBetween(const auto& from, const auto& to) {
  return {to.x - from.x, to.y - from.y};
}

// Positive if `b` points to the left of `a`.
inline int64_t Cross(const Vector& a, const Vector& b) {
  return int64_t{a.x} * b.y - int64_t{a.y} * b.x;
}

inline int64_t Dot(const Vector& a, const Vector& b) {
  return int64_t{a.x} * b.x + int64_t{a.y} * b.y;
}

// Rounded up, so that a turn never saves anything by rounding.
inline uint32_t CostOf(const Vector& line, ground::Cost cost) {
  const double length = std::sqrt(static_cast<double>(Dot(line, line)));
  const double exact = length * (cost * (1.0 / ground::kUsualCost));
  return static_cast<uint32_t>(std::min<double>(exact, kMaxLinkCost - 1)) + 1;
}

// A node of the network: a marker, or a point of a mesh at which a route may turn.
struct Node {
  ground::Position position;  // With no triangle for a marker that is off the ground.

  // At the corner of a wall, these lead to the vertices before and after it along the wall, with
  // the ground on the left. They are zero wherever a route may turn any way.
  Vector before;
  Vector after;

  ground::Cost cheaper_cost = 0;  // Of the two grounds at a border point. Otherwise 0.

  // How many of its links are on the side of `after`, or on the cheaper ground. They come first.
  uint32_t first_links = 0;

  bool is_corner() const { return after != Vector(); }
  bool is_border_point() const { return cheaper_cost != 0; }

  bool restricts_turns() const { return is_corner() || is_border_point(); }

  // Of a border point, for a link to `other` that has this cost.
  bool IsOnCheaperSide(const base::Point& other, uint32_t cost) const {
    return cost <= CostOf(VectorBetween(position.point, other), cheaper_cost);
  }

  // Whether the line to `other` only touches the corner. A best route uses no other.
  bool IsTangent(const base::Point& other) const {
    const Vector line = VectorBetween(position.point, other);
    return static_cast<double>(Cross(line, before)) * static_cast<double>(Cross(line, after)) >= 0;
  }

  // Which of the corner's two walls a tangent from `other` comes along.
  bool IsOnAfterSide(const base::Point& other) const {
    const Vector line = VectorBetween(position.point, other);
    const int64_t cross = Cross(after, line);
    return cross > 0 || (cross == 0 && Dot(after, line) > 0);
  }
};

}  // namespace belfry::pathfinding
