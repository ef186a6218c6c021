#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "ground/mesh.h"
#include "ground/outline.h"

// Exact integer geometry. Coordinates may differ by up to 2^30.
namespace belfry::ground {

using Int128 = __int128;

// Aligned with the axes, and seen from above. It includes its sides, and starts empty.
struct Box {
  int32_t min_x = std::numeric_limits<int32_t>::max();
  int32_t min_y = std::numeric_limits<int32_t>::max();
  int32_t max_x = std::numeric_limits<int32_t>::min();
  int32_t max_y = std::numeric_limits<int32_t>::min();

  void Add(const auto& point) { Merge({point.x, point.y, point.x, point.y}); }
  void Merge(const Box& other) {
    *this = {std::min(min_x, other.min_x), std::min(min_y, other.min_y),
             std::max(max_x, other.max_x), std::max(max_y, other.max_y)};
  }
  Box Grown(int32_t by) const { return {min_x - by, min_y - by, max_x + by, max_y + by}; }
  Corner Centre() const { return {(min_x + max_x) / 2, (min_y + max_y) / 2}; }
};

Box BoxOf(const auto&... points) {
  Box box;
  (box.Add(points), ...);
  return box;
}

Box BoxAround(const auto& points) {
  Box box;
  for (const auto& point : points) box.Add(point);
  return box;
}

// The dot product of the vectors from `origin` to `a` and to `b`, seen from above.
constexpr int64_t Dot(const auto& origin, const auto& a, const auto& b) {
  return (int64_t{a.x} - origin.x) * (int64_t{b.x} - origin.x) +
         (int64_t{a.y} - origin.y) * (int64_t{b.y} - origin.y);
}

// Whether an anticlockwise triangle contains a point, sides included, seen from above.
constexpr bool Contains(const Vertex& a, const Vertex& b, const Vertex& c, const auto& point) {
  return (Turn(a, b, point) | Turn(b, c, point) | Turn(c, a, point)) >= 0;
}

// Rounds to the nearest, and halves upwards. `divisor` is positive.
int64_t RoundedQuotient(Int128 dividend, int64_t divisor);

// The point `part / whole` of the way from `a` to `b`, rounded. `whole` is positive.
Vertex Interpolate(const Vertex& a, const Vertex& b, int64_t part, int64_t whole);

// How far `point` is above the plane of a triangle, times Turn(a, b, c).
Int128 ScaledHeightAbove(const Vertex& a, const Vertex& b, const Vertex& c, const Vertex& point);

// The height of an anticlockwise triangle at a point in or beside it.
int32_t HeightAt(const Vertex& a, const Vertex& b, const Vertex& c, Corner point);

// Twice the area, positive if the outline is anticlockwise.
Int128 SignedArea(const Outline& outline);

// The indices of the boxes, in the order of their centres along a Hilbert curve.
std::vector<uint32_t> HilbertOrder(std::span<const Box> boxes);

}  // namespace belfry::ground
