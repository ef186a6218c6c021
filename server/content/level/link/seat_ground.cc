#include "content/level/link/seat_ground.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <set>
#include <utility>
#include <vector>

#include "base/distance.h"
#include "ground/geometry.h"

namespace belfry::content {
namespace {

int64_t DistanceToSide(const ground::Mesh& mesh, const ground::Triangle& triangle, size_t side,
                       const Point& point) {
  const ground::Vertex& from = mesh.vertices()[triangle.vertices[side]];
  const ground::Vertex& to = mesh.vertices()[triangle.vertices[(side + 1) % 3]];
  const int64_t whole = ground::Dot(from, to, to);
  const int64_t part = std::clamp<int64_t>(ground::Dot(from, to, point), 0, whole);
  const auto [x, y, z] = ground::Interpolate(from, to, part, whole);
  return base::Distance({x, y, z}, point);
}

// The triangles that a walker passes who heads from `start` for `goal`. Once within `reach_mm` of
// the goal, it backs away by at most `slack_mm` to get round an obstacle.
std::set<ground::TriangleIndex> TrianglesTowards(const ground::Mesh& mesh,
                                                 ground::TriangleIndex start, const Point& goal,
                                                 int64_t reach_mm, int64_t slack_mm) {
  using Crossing =
      std::pair<int64_t, ground::TriangleIndex>;  // How far from the goal, and whither.
  std::priority_queue<Crossing, std::vector<Crossing>, std::greater<>> crossings;
  std::set<ground::TriangleIndex> passed;
  int64_t limit = std::numeric_limits<int64_t>::max();
  for (crossings.emplace(0, start); !crossings.empty() && crossings.top().first <= limit;) {
    const ground::TriangleIndex index = crossings.top().second;
    crossings.pop();
    if (!passed.insert(index).second) continue;
    const ground::Triangle& triangle = mesh.triangles()[index];
    for (size_t side = 0; side < 3; ++side) {
      const int64_t distance = DistanceToSide(mesh, triangle, side, goal);
      if (distance <= reach_mm) limit = std::min(limit, distance + slack_mm);
      const ground::TriangleIndex neighbour = triangle.neighbours[side];
      if (neighbour != ground::kNoTriangle) crossings.emplace(distance, neighbour);
    }
  }
  return passed;
}

}  // namespace

std::optional<ground::Position> GroundForSeat(const GroundDraft& ground, const ground::Mesh& mesh,
                                              const ground::Position& marker, const Point& seat) {
  const uint32_t island = mesh.triangles()[marker.triangle].island;
  const std::optional<ground::Position> nearest = mesh.Nearest(
      seat, ground.snap_mm, [&](const ground::Triangle& one) { return one.island == island; });
  if (!nearest) return std::nullopt;

  // A seat that is off the ground only by the agent's radius crosses a thin wall, but not a table.
  const int64_t radius = ground.markings.agent_radius_mm;
  const int64_t slack = ground.snap_mm / 8;
  const int64_t reach = base::Distance(seat, nearest->point) <= radius
                            ? std::min(2 * radius + slack, ground.snap_mm)
                            : ground.snap_mm;
  const auto passed = TrianglesTowards(mesh, marker.triangle, seat, reach, slack);
  const auto on_its_side = mesh.Nearest(seat, ground.snap_mm, [&](const ground::Triangle& one) {
    return passed.contains(static_cast<ground::TriangleIndex>(&one - mesh.triangles().data()));
  });
  return on_its_side ? on_its_side : nearest;
}

}  // namespace belfry::content
