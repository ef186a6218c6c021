#pragma once

#include <absl/container/inlined_vector.h>

#include <span>
#include <vector>

#include "ground/mesh.h"

namespace belfry::pathfinding {

using ground::Mesh;
using ground::Position;
using ground::TriangleIndex;

using TriangleList = absl::InlinedVector<TriangleIndex, 4>;

// Every triangle that has the point inside it or on its edge.
TriangleList TrianglesAt(const Mesh& mesh, const Position& position);
TriangleList TrianglesAt(std::span<const ground::Vertex> vertices,
                         std::span<const ground::Triangle> triangles, const Position& position);

// A vertex at which a best route may turn: the corner of a wall that juts into the ground, or a
// vertex of the border of a gate or of ground with another cost.
struct TurningVertex {
  ground::VertexIndex vertex = 0;
  TriangleIndex triangle = 0;  // One that has it.
  // The next vertices along the wall. On a border a route may turn any way, and both are `vertex`.
  ground::VertexIndex before = 0;
  ground::VertexIndex after = 0;
};

std::vector<TurningVertex> TurningVerticesOf(const Mesh& mesh);

// A Steiner point: a point of the side between two triangles of different cost, at which a route
// may cross from one to the other.
struct BorderPoint {
  base::Point point;  // Rounded, and so up to a millimetre from the side.
  TriangleList triangles;
  ground::Cost cheaper_cost = 0;
};

// They are a metre apart, or closer on a small map, or further on one with over 4 km of borders.
std::vector<BorderPoint> BorderPointsOf(const Mesh& mesh);

}  // namespace belfry::pathfinding
