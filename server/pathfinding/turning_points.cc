#include "pathfinding/turning_points.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <utility>

namespace belfry::pathfinding {
namespace {

using ground::kNoTriangle;
using ground::Triangle;
using ground::Vertex;
using ground::VertexIndex;

constexpr double kUsualSpacingMm = 1000;
constexpr double kLeastPointsAcrossAMap = 32;
constexpr double kMaxBorderPoints = 4000;

constexpr VertexIndex kNoVertex = std::numeric_limits<VertexIndex>::max();

// What lies round one vertex.
struct Surroundings {
  TriangleIndex triangle = kNoTriangle;
  VertexIndex before = kNoVertex;  // Along the wall, with the ground on the left.
  VertexIndex after = kNoVertex;
  bool on_border = false;
};

// Whether the ground fills more than half a turn round a vertex of a wall. The wall's own angle
// does not tell: at the end of a wall with no thickness, or the post of a spiral stair, it fills a
// whole turn or more.
bool JutsOut(const Mesh& mesh, VertexIndex vertex, TriangleIndex triangle, VertexIndex after) {
  const std::span<const Vertex> at = mesh.vertices();
  const Position position{{at[vertex].x, at[vertex].y}, triangle};
  return std::ranges::any_of(TrianglesAt(mesh, position), [&](TriangleIndex each) {
    return std::ranges::any_of(mesh.triangles()[each].vertices, [&](VertexIndex other) {
      return ground::Turn(at[vertex], at[after], at[other]) < 0;
    });
  });
}

// A side between triangles of different cost, of which the cheaper is first.
struct Border {
  Vertex from;
  Vertex to;
  TriangleList triangles;

  double length() const {
    const int64_t x = int64_t{to.x} - from.x;
    const int64_t y = int64_t{to.y} - from.y;
    return std::sqrt(static_cast<double>(x * x + y * y));
  }
};

std::vector<Border> BordersOf(const Mesh& mesh) {
  std::vector<Border> borders;
  for (TriangleIndex index = 0; index < mesh.triangles().size(); ++index) {
    const Triangle& triangle = mesh.triangles()[index];
    for (int side = 0; side < 3; ++side) {
      const TriangleIndex other = triangle.neighbours[side];
      if (other == kNoTriangle || mesh.triangles()[other].cost <= triangle.cost) continue;
      borders.push_back({mesh.vertices()[triangle.vertices[side]],
                         mesh.vertices()[triangle.vertices[(side + 1) % 3]],
                         {index, other}});
    }
  }
  return borders;
}

double SpacingOn(const std::vector<Border>& borders, const Mesh& mesh) {
  const auto extent = [&](int32_t Vertex::* axis) {
    const auto [least, most] = std::ranges::minmax(std::views::transform(mesh.vertices(), axis));
    return static_cast<double>(most - least);
  };
  double total = 0;
  for (const Border& border : borders) total += border.length();
  const double across = std::max(extent(&Vertex::x), extent(&Vertex::y));
  return std::max(std::min(kUsualSpacingMm, across / kLeastPointsAcrossAMap),
                  total / kMaxBorderPoints);
}

}  // namespace

TriangleList TrianglesAt(const Mesh& mesh, const Position& position) {
  return TrianglesAt(mesh.vertices(), mesh.triangles(), position);
}

TriangleList TrianglesAt(std::span<const Vertex> vertices, std::span<const Triangle> triangles,
                         const Position& position) {
  TriangleList found = {position.triangle};
  for (size_t i = 0; i < found.size(); ++i) {
    const Triangle& triangle = triangles[found[i]];
    for (int side = 0; side < 3; ++side) {
      const TriangleIndex other = triangle.neighbours[side];
      if (ground::Turn(vertices[triangle.vertices[side]],
                       vertices[triangle.vertices[(side + 1) % 3]], position.point) == 0 &&
          other != kNoTriangle && std::ranges::find(found, other) == found.end()) {
        found.push_back(other);
      }
    }
  }
  return found;
}

std::vector<TurningVertex> TurningVerticesOf(const Mesh& mesh) {
  std::vector<Surroundings> around(mesh.vertices().size());
  std::vector<VertexIndex>
      in_order;  // That of the triangles, so that near ones are near in memory.
  for (TriangleIndex index = 0; index < mesh.triangles().size(); ++index) {
    const Triangle& triangle = mesh.triangles()[index];
    for (int side = 0; side < 3; ++side) {
      const VertexIndex from = triangle.vertices[side];
      const VertexIndex to = triangle.vertices[(side + 1) % 3];
      if (std::exchange(around[from].triangle, index) == kNoTriangle) in_order.push_back(from);
      if (triangle.neighbours[side] == kNoTriangle) {
        around[from].after = to;
        around[to].before = from;
        continue;
      }
      const Triangle& other = mesh.triangles()[triangle.neighbours[side]];
      if (other.cost != triangle.cost || other.gates != triangle.gates)
        around[from].on_border = true;
    }
  }

  std::vector<TurningVertex> turning;
  const std::span<const Vertex> at = mesh.vertices();
  for (const VertexIndex vertex : in_order) {
    const auto& [triangle, before, after, on_border] = around[vertex];
    if (on_border) {
      turning.push_back({vertex, triangle, vertex, vertex});
    } else if (after != kNoVertex && JutsOut(mesh, vertex, triangle, after)) {
      const bool is_plain = ground::Turn(at[before], at[vertex], at[after]) < 0;
      turning.push_back({vertex, triangle, is_plain ? before : vertex, is_plain ? after : vertex});
    }
  }
  return turning;
}

std::vector<BorderPoint> BorderPointsOf(const Mesh& mesh) {
  const std::vector<Border> borders = BordersOf(mesh);
  if (borders.empty()) return {};
  const double spacing = SpacingOn(borders, mesh);
  std::vector<BorderPoint> points;
  for (const Border& border : borders) {
    const int64_t parts = std::llround(border.length() / spacing);
    for (int64_t part = 1; part < parts; ++part) {
      const auto along = [&](int32_t Vertex::* axis) {
        const int64_t whole = border.to.*axis - border.from.*axis;
        return static_cast<int32_t>(border.from.*axis + whole * part / parts);
      };
      points.push_back({{along(&Vertex::x), along(&Vertex::y), along(&Vertex::z)},
                        border.triangles,
                        mesh.triangles()[border.triangles.front()].cost});
    }
  }
  return points;
}

}  // namespace belfry::pathfinding
