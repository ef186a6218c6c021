#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "ground/mesh.h"

namespace belfry::ground {

// Side i of triangle t is 3t + i.
using Side = uint32_t;
inline constexpr Side kNoSide = std::numeric_limits<Side>::max();

constexpr Side Next(Side side) { return side % 3 == 2 ? side - 2 : side + 1; }
constexpr Side Previous(Side side) { return side % 3 == 0 ? side + 2 : side - 1; }

// Anticlockwise triangles in the half-edge form, which suits changes to them.
struct HalfEdges {
  std::vector<Vertex> vertices;
  std::vector<VertexIndex> origins;  // By side.
  std::vector<Side> twins;           // By side: the neighbour's side, or kNoSide.
  std::vector<Side> leaving;         // By vertex: any side that starts there, or kNoSide.

  const Vertex& From(Side side) const { return vertices[origins[side]]; }
  const Vertex& To(Side side) const { return From(Next(side)); }
  const Vertex& Apex(Side side) const { return From(Previous(side)); }

  // The next side anticlockwise that starts at the same vertex, or kNoSide.
  Side Rotate(Side side) const { return twins[Previous(side)]; }

  // The side from which Rotate() reaches the whole of this side's fan.
  Side FirstOfFan(Side side) const;

  // Overwrites a triangle, or appends one, and makes it the twin of its twins.
  void Set(TriangleIndex triangle, const std::array<VertexIndex, 3>& corners,
           const std::array<Side, 3>& their_twins);

  // Replaces a side and its twin with the other diagonal of their two triangles. Afterwards that is
  // side 1 of both. The sides that were the twin's neighbours are side 0 of this side's triangle
  // and side 2 of the twin's.
  void Flip(Side side);

  // Whether the twin's apex is outside, or on, the circle through this side's triangle.
  bool IsDelaunay(Side side) const;
};

// Pairs the sides that join the same vertices, and gives each further fan at a vertex a copy of it.
// Where more than two triangles share a side, the highest on either hand are paired.
HalfEdges Connect(std::vector<Vertex> vertices, std::span<const Triangle> triangles);

}  // namespace belfry::ground
