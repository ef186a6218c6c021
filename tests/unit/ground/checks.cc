#include "unit/ground/checks.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace belfry::ground {
namespace {

Vertex CornerOf(const Mesh& mesh, const Triangle& triangle, size_t i) {
  return mesh.vertices()[triangle.vertices[i % 3]];
}

bool IsBorder(const Mesh& mesh, const Triangle& triangle, size_t side) {
  if (triangle.neighbours[side] == kNoTriangle) return true;
  const Triangle& other = mesh.triangles()[triangle.neighbours[side]];
  return other.cost != triangle.cost || other.gates != triangle.gates;
}

double AngleAt(const Vertex& at, const Vertex& a, const Vertex& b) {
  const double dot = 1.0 * (a.x - at.x) * (b.x - at.x) + 1.0 * (a.y - at.y) * (b.y - at.y);
  return std::atan2(static_cast<double>(Turn(at, a, b)), dot);
}

void ExpectNeighbourAgrees(const Mesh& mesh, TriangleIndex index, size_t side) {
  const Triangle& triangle = mesh.triangles()[index];
  const Triangle& other = mesh.triangles()[triangle.neighbours[side]];
  const size_t back = std::ranges::find(other.neighbours, index) - other.neighbours.begin();
  ASSERT_LT(back, 3);
  EXPECT_EQ(other.vertices[back], triangle.vertices[(side + 1) % 3]);
  EXPECT_EQ(other.vertices[(back + 1) % 3], triangle.vertices[side]);
  EXPECT_EQ(other.island, triangle.island);
  if (!mesh.is_flat() || IsBorder(mesh, triangle, side)) return;
  const Vertex a = CornerOf(mesh, triangle, side);
  const Vertex b = CornerOf(mesh, triangle, side + 1);
  EXPECT_LE(AngleAt(CornerOf(mesh, triangle, side + 2), a, b) +
                AngleAt(CornerOf(mesh, other, back + 2), b, a),
            M_PI + 1e-9);
}

struct Fan {
  int walls = 0;
  std::map<VertexIndex, Vertex> border_ends;
};

void ExpectNeeded(const Vertex& vertex, const Fan& fan) {
  ASSERT_GE(fan.border_ends.size(), 2) << "in the open at " << vertex.x << ", " << vertex.y;
  if (fan.border_ends.size() > 2) return;
  EXPECT_NE(Turn(vertex, fan.border_ends.begin()->second, fan.border_ends.rbegin()->second), 0)
      << "on a straight border at " << vertex.x << ", " << vertex.y;
}

Mesh Checked(absl::StatusOr<Mesh> mesh) {
  EXPECT_EQ(mesh.status(), absl::OkStatus());
  if (!mesh.ok()) return Mesh({}, {}, {{}});
  ExpectSound(*mesh);
  return *std::move(mesh);
}

}  // namespace

Outline Rectangle(int32_t left, int32_t bottom, int32_t right, int32_t top) {
  return {{left, bottom}, {right, bottom}, {right, top}, {left, top}};
}

Mesh Built(const FlatMap& map, const Markings& markings) {
  return Checked(BuildMesh(map, markings));
}

Mesh Built(const std::vector<Face>& faces, const Markings& markings) {
  return Checked(BuildMesh(faces, markings));
}

void ExpectSound(const Mesh& mesh) {
  std::vector<Fan> fans(mesh.vertices().size());
  for (size_t i = 0; i < 3 * mesh.triangles().size(); ++i) {
    const Triangle& triangle = mesh.triangles()[i / 3];
    const Vertex from = CornerOf(mesh, triangle, i);
    const Vertex to = CornerOf(mesh, triangle, i + 1);
    ASSERT_GT(Turn(from, to, CornerOf(mesh, triangle, i + 2)), 0);
    const VertexIndex start = triangle.vertices[i % 3];
    const VertexIndex end = triangle.vertices[(i + 1) % 3];
    if (triangle.neighbours[i % 3] == kNoTriangle) {
      ASSERT_EQ(++fans[start].walls, 1);
    } else {
      ExpectNeighbourAgrees(mesh, i / 3, i % 3);
    }
    if (!IsBorder(mesh, triangle, i % 3)) continue;
    fans[start].border_ends[end] = to;
    fans[end].border_ends[start] = from;
  }
  if (!mesh.is_flat()) return;
  for (size_t v = 0; v < fans.size(); ++v) ExpectNeeded(mesh.vertices()[v], fans[v]);
}

double AreaOf(const Mesh& mesh) {
  int64_t twice = 0;
  for (const Triangle& t : mesh.triangles()) {
    twice += Turn(CornerOf(mesh, t, 0), CornerOf(mesh, t, 1), CornerOf(mesh, t, 2));
  }
  return static_cast<double>(twice) / 2;
}

double WallLengthOf(const Mesh& mesh) {
  double length = 0;
  for (const Triangle& triangle : mesh.triangles()) {
    for (size_t side = 0; side < 3; ++side) {
      const Vertex a = CornerOf(mesh, triangle, side);
      const Vertex b = CornerOf(mesh, triangle, side + 1);
      if (triangle.neighbours[side] == kNoTriangle) length += std::hypot(a.x - b.x, a.y - b.y);
    }
  }
  return length;
}

std::vector<Triangle> TrianglesAt(const Mesh& mesh, Corner point) {
  std::vector<Triangle> found;
  for (const Triangle& t : mesh.triangles()) {
    size_t i = 0;
    while (i < 3 && Turn(CornerOf(mesh, t, i), CornerOf(mesh, t, i + 1), point) >= 0) ++i;
    if (i == 3) found.push_back(t);
  }
  return found;
}

bool IsInside(const Outline& outline, Corner point) {
  int winding = 0;
  for (size_t i = 0; i < outline.size(); ++i) {
    const Corner a = outline[i];
    const Corner b = outline[(i + 1) % outline.size()];
    if (a.y <= point.y && b.y > point.y && Turn(a, b, point) > 0) ++winding;
    if (a.y > point.y && b.y <= point.y && Turn(a, b, point) < 0) --winding;
  }
  return winding != 0;
}

double DistanceToSegment(Corner point, Corner from, Corner to) {
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double along = (point.x - from.x) * dx + (point.y - from.y) * dy;
  const double part = from == to ? 0 : std::clamp(along / (dx * dx + dy * dy), 0.0, 1.0);
  return std::hypot(from.x + part * dx - point.x, from.y + part * dy - point.y);
}

double DistanceToRim(const Outline& outline, Corner point) {
  double least = INFINITY;
  for (size_t i = 0; i < outline.size(); ++i) {
    least =
        std::min(least, DistanceToSegment(point, outline[i], outline[(i + 1) % outline.size()]));
  }
  return least;
}

std::optional<Position> WalkStraight(const Mesh& mesh, const Point& from, const Point& to) {
  return mesh.Trace(Found(mesh.Locate(from)), to,
                    [](const Triangle& triangle, const Point&) { return triangle.gates == 0; });
}

bool AreJoined(const Mesh& mesh, const Point& from, const Point& to) {
  std::vector<bool> reached(mesh.triangles().size());
  std::vector<TriangleIndex> stack = {Found(mesh.Locate(from)).triangle};
  while (!stack.empty()) {
    const TriangleIndex index = stack.back();
    stack.pop_back();
    if (index == kNoTriangle || reached[index] || mesh.triangles()[index].gates != 0) continue;
    reached[index] = true;
    for (const TriangleIndex next : mesh.triangles()[index].neighbours) stack.push_back(next);
  }
  return reached[Found(mesh.Locate(to)).triangle];
}

}  // namespace belfry::ground
