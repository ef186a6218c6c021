#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/point.h"

namespace belfry::ground {

using base::Point;

class BoxTree;

using VertexIndex = uint32_t;
using TriangleIndex = uint32_t;
using GateIndex = uint32_t;  // The caller's number for a gate.

inline constexpr TriangleIndex kNoTriangle = std::numeric_limits<TriangleIndex>::max();

// What a millimetre of ground counts for when a route is chosen, in hundredths. At least 1.
using Cost = uint16_t;
inline constexpr Cost kUsualCost = 100;

// Rounding leaves a walker at most this far off the ground.
inline constexpr int32_t kToleranceMm = 2;

// Millimetres, z up.
struct Vertex {
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;

  bool operator==(const Vertex&) const = default;
};

// Twice the signed area of a triangle, seen from above: positive if `c` is left of the line from
// `a` to `b`. It is exact for all points within base::kMaxCoordinate.
constexpr int64_t Turn(const auto& a, const auto& b, const auto& c) {
  return (int64_t{b.x} - a.x) * (int64_t{c.y} - a.y) - (int64_t{b.y} - a.y) * (int64_t{c.x} - a.x);
}

// Side i runs from vertex i to the next.
struct Triangle {
  std::array<VertexIndex, 3> vertices{};  // Anticlockwise from above, and never in a line.
  std::array<TriangleIndex, 3> neighbours = {kNoTriangle, kNoTriangle, kNoTriangle};  // By side.
  Cost cost = kUsualCost;
  uint16_t gates = 0;   // An index into Mesh::gate_sets().
  uint32_t island = 0;  // Equal for triangles that a walk can join when every gate is open.

  bool operator==(const Triangle&) const = default;
};

// A point of the ground, with a triangle that contains it exactly, sides included.
struct Position {
  Point point;
  TriangleIndex triangle = kNoTriangle;
};

// The walkable ground of one space: a navigation mesh of triangles with integer coordinates. It
// already keeps the agent's radius from the walls, so a walker is a point on it. Triangles may lie
// above one another. Neighbours share a whole side, and the triangles at a vertex form one fan:
// where ground touches ground at a single point, each has a vertex of its own there.
// Immutable, so any thread may read it.
class Mesh {
 public:
  // Sets the triangles' neighbours and islands from the vertex indices that they share, and splits
  // each vertex that has several fans. `gate_sets` begins with the empty set, and each is sorted.
  Mesh(std::vector<Vertex> vertices, std::vector<Triangle> triangles,
       std::vector<std::vector<GateIndex>> gate_sets);

  std::span<const Vertex> vertices() const { return vertices_; }
  std::span<const Triangle> triangles() const { return triangles_; }
  std::span<const std::vector<GateIndex>> gate_sets() const { return gate_sets_; }
  uint32_t island_count() const { return island_count_; }
  bool is_flat() const { return is_flat_; }  // Every vertex has the same z.

  // The ground at a point, if there is any within kToleranceMm in x and y and 2 m in z. Of
  // several storeys it takes the nearest. Within the tolerance it prefers ground that is in fewer
  // gates, then cheaper ground, then the nearest point. The result keeps the point's space.
  std::optional<Position> Locate(const Point& point) const;

  // The nearest ground, in three dimensions, among the triangles that `accept` takes. Unset if
  // there is none within `reach_mm`. The cost follows the distance, and not the size of the mesh.
  std::optional<Position> Nearest(const Point& point, int64_t reach_mm,
                                  absl::FunctionRef<bool(const Triangle&)> accept) const;

  // Follows the ground in a line that is straight from above, to the x and y of `to`. Calls `enter`
  // for each further triangle, with the point at which the line enters it. Returns where it ends,
  // or nothing if the line leaves the ground or `enter` returns false. The line may touch a wall,
  // run along one or pass through a vertex. At a vertex it enters each triangle on the way round
  // that has fewer gates. Along a shared side it takes the triangle that Locate() would.
  std::optional<Position> Trace(const Position& from, const Point& to,
                                absl::FunctionRef<bool(const Triangle&, const Point&)> enter) const;

 private:
  std::vector<Vertex> vertices_;
  std::vector<Triangle> triangles_;
  std::vector<std::vector<GateIndex>> gate_sets_;
  uint32_t island_count_ = 0;
  bool is_flat_ = true;
  std::shared_ptr<const BoxTree> index_;  // Of the triangles.
};

}  // namespace belfry::ground
