#include "ground/builder/snap_rounding.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "ground/box_tree.h"
#include "ground/build.h"
#include "ground/builder/input_limits.h"
#include "ground/geometry.h"

namespace belfry::ground {
namespace {

bool HaveOppositeSigns(int64_t a, int64_t b) { return (a < 0 && b > 0) || (a > 0 && b < 0); }

std::optional<Corner> CrossingOf(const Edge& a, const Edge& b) {
  const int64_t start = Turn(b.from, b.to, a.from);
  const int64_t end = Turn(b.from, b.to, a.to);
  if (!HaveOppositeSigns(start, end) ||
      !HaveOppositeSigns(Turn(a.from, a.to, b.from), Turn(a.from, a.to, b.to))) {
    return std::nullopt;
  }
  const Vertex at =
      Interpolate({a.from.x, a.from.y}, {a.to.x, a.to.y}, std::abs(start), std::abs(start - end));
  return Corner{at.x, at.y};
}

// Whether some point of an edge rounds to `point`. Halves round upwards, so of the four corners of
// the square around `point`, only the lower left one counts.
bool PassesThrough(const Edge& edge, Corner point) {
  const Box box = BoxOf(edge.from, edge.to);
  if (point.x < box.min_x || point.x > box.max_x || point.y < box.min_y || point.y > box.max_y) {
    return false;
  }
  const int64_t dx = edge.to.x - edge.from.x;
  const int64_t dy = edge.to.y - edge.from.y;
  const int64_t offset = 2 * Turn(edge.from, edge.to, point);
  return std::abs(offset) < std::abs(dx) + std::abs(dy) || offset == dx - dy;
}

std::vector<Box> BoxesOfPoints(std::span<const Corner> points) {
  std::vector<Box> boxes;
  boxes.reserve(points.size());
  for (const Corner& point : points) boxes.push_back(BoxOf(point));
  return boxes;
}

std::vector<Corner> DistinctInHilbertOrder(std::span<const Corner> points) {
  std::vector<Corner> distinct;
  for (const uint32_t i : HilbertOrder(BoxesOfPoints(points))) {
    if (distinct.empty() || distinct.back() != points[i]) distinct.push_back(points[i]);
  }
  return distinct;
}

}  // namespace

void AppendEdges(const Outline& outline, Layer layer, std::vector<Edge>& edges) {
  for (size_t i = 0; i < outline.size(); ++i) {
    const Corner next = outline[(i + 1) % outline.size()];
    if (outline[i] != next) edges.push_back({outline[i], next, layer});
  }
}

absl::StatusOr<std::vector<Corner>> FindCrossings(std::span<const Edge> edges, size_t limit) {
  std::vector<Box> boxes;
  boxes.reserve(edges.size());
  for (const Edge& edge : edges) boxes.push_back(BoxOf(edge.from, edge.to));
  const BoxTree tree(boxes);

  std::vector<Corner> crossings;
  WorkLimit work(edges.size());
  for (size_t i = 0; i < edges.size(); ++i) {
    tree.SearchAlong(edges[i].from, edges[i].to, 0, [&](uint32_t other) {
      if (other <= i) return;
      work.Spend();
      if (const auto at = CrossingOf(edges[i], edges[other])) crossings.push_back(*at);
    });
    if (work.exceeded() || crossings.size() > limit) return WorkLimit::Error();
  }
  return crossings;
}

absl::StatusOr<Arrangement> SnapRound(std::span<const Edge> edges) {
  if (edges.size() > kMaxGroundCorners) return TooManyCorners();
  auto points = FindCrossings(edges, std::min(kMaxGroundCorners, 500'000 + 2 * edges.size()));
  if (!points.ok()) return points.status();
  for (const Edge& edge : edges) points->push_back(edge.from);  // Outlines are closed.

  Arrangement result = {.points = DistinctInHilbertOrder(*points)};
  if (result.points.size() > kMaxGroundCorners) return TooManyCorners();
  const BoxTree tree(BoxesOfPoints(result.points));
  WorkLimit work(edges.size());
  std::vector<std::pair<int64_t, VertexIndex>> passed;
  for (const Edge& edge : edges) {
    passed.clear();
    tree.SearchAlong(edge.from, edge.to, 1, [&](VertexIndex index) {
      const Corner point = result.points[index];
      if (PassesThrough(edge, point)) passed.emplace_back(Dot(edge.from, edge.to, point), index);
    });
    work.Spend(4 * passed.size());
    if (work.exceeded()) return WorkLimit::Error();
    std::ranges::sort(passed);
    for (size_t i = 1; i < passed.size(); ++i) {
      result.segments.push_back({passed[i - 1].second, passed[i].second, edge.layer});
    }
  }
  return result;
}

}  // namespace belfry::ground
