#include "ground/mesh.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "ground/box_tree.h"
#include "ground/geometry.h"
#include "ground/half_edges.h"

namespace belfry::ground {
namespace {

constexpr int32_t kLocateHeightMm = 2'000;
constexpr int32_t kSameStoreyMm = 50;
constexpr int64_t kFarthestMm = int64_t{4} * base::kMaxCoordinate;

using Corners = std::array<Vertex, 3>;

Corners CornersOf(const Triangle& triangle, std::span<const Vertex> vertices) {
  const auto [a, b, c] = triangle.vertices;
  return {vertices[a], vertices[b], vertices[c]};
}

int64_t Dot3(const Vertex& origin, const Vertex& a, const Vertex& b) {
  return Dot(origin, a, b) + (int64_t{a.z} - origin.z) * (int64_t{b.z} - origin.z);
}

// The nearest whole point of a triangle that is within kToleranceMm of `point` in x and in y.
std::optional<Vertex> PointWithinTolerance(const Corners& corners, Corner point) {
  const auto& [a, b, c] = corners;
  const auto is_far_outside = [&](const Vertex& from, const Vertex& to) {
    const int64_t span = std::abs(int64_t{to.x} - from.x) + std::abs(int64_t{to.y} - from.y);
    return Turn(from, to, point) < -kToleranceMm * span;
  };
  if (is_far_outside(a, b) || is_far_outside(b, c) || is_far_outside(c, a)) return std::nullopt;
  if (Contains(a, b, c, point)) return Vertex{point.x, point.y, HeightAt(a, b, c, point)};

  std::optional<Vertex> best;
  for (int32_t y = point.y - kToleranceMm; y <= point.y + kToleranceMm; ++y) {
    for (int32_t x = point.x - kToleranceMm; x <= point.x + kToleranceMm; ++x) {
      const Corner near = {x, y};
      if (!Contains(a, b, c, near)) continue;
      if (best && Dot(point, *best, *best) <= Dot(point, near, near)) continue;
      best = {x, y, HeightAt(a, b, c, near)};
    }
  }
  return best;
}

// The whole point of a triangle that is nearest to `point` along the side from `from` to `to`.
Vertex NearestOnSide(const Corners& corners, const Vertex& from, const Vertex& to,
                     const Vertex& point) {
  const int64_t whole = Dot3(from, to, to);
  const int64_t part = std::clamp<int64_t>(Dot3(from, to, point), 0, whole);
  const Vertex foot = Interpolate(from, to, part, whole);
  if (const auto inside = PointWithinTolerance(corners, {foot.x, foot.y})) return *inside;
  return part < whole / 2 ? from : to;  // A sliver has no whole point there.
}

// The nearest of the point straight above or below, and those on the sides.
Vertex NearestInTriangle(const Corners& corners, const Vertex& point) {
  const auto& [a, b, c] = corners;
  Vertex best = a;
  if (Contains(a, b, c, point)) best = {point.x, point.y, HeightAt(a, b, c, {point.x, point.y})};
  for (size_t i = 0; i < 3 && best != point; ++i) {
    const Vertex on_side = NearestOnSide(corners, corners[i], corners[(i + 1) % 3], point);
    if (Dot3(point, on_side, on_side) < Dot3(point, best, best)) best = on_side;
  }
  return best;
}

uint32_t NumberIslands(std::span<Triangle> triangles) {
  uint32_t count = 0;
  std::vector<bool> seen(triangles.size());
  std::vector<TriangleIndex> stack;
  for (TriangleIndex seed = 0; seed < triangles.size(); ++seed) {
    if (seen[seed]) continue;
    seen[seed] = true;
    stack.push_back(seed);
    while (!stack.empty()) {
      Triangle& triangle = triangles[stack.back()];
      stack.pop_back();
      triangle.island = count;
      for (const TriangleIndex neighbour : triangle.neighbours) {
        if (neighbour == kNoTriangle || seen[neighbour]) continue;
        seen[neighbour] = true;
        stack.push_back(neighbour);
      }
    }
    ++count;
  }
  return count;
}

}  // namespace

Mesh::Mesh(std::vector<Vertex> vertices, std::vector<Triangle> triangles,
           std::vector<std::vector<GateIndex>> gate_sets)
    : triangles_(std::move(triangles)), gate_sets_(std::move(gate_sets)) {
  HalfEdges connected = Connect(std::move(vertices), triangles_);
  vertices_ = std::move(connected.vertices);
  for (Side side = 0; side < connected.origins.size(); ++side) {
    const Side twin = connected.twins[side];
    triangles_[side / 3].vertices[side % 3] = connected.origins[side];
    triangles_[side / 3].neighbours[side % 3] = twin == kNoSide ? kNoTriangle : twin / 3;
  }
  island_count_ = NumberIslands(triangles_);
  is_flat_ = std::ranges::all_of(vertices_, [&](const Vertex& v) { return v.z == vertices_[0].z; });

  std::vector<Box> boxes;
  boxes.reserve(triangles_.size());
  for (const Triangle& triangle : triangles_) {
    boxes.push_back(BoxAround(CornersOf(triangle, vertices_)));
  }
  index_ = std::make_shared<const BoxTree>(boxes);
}

std::optional<Position> Mesh::Locate(const Point& point) const {
  const auto height_gap = [&](const Position& at) { return std::abs(at.point.z - point.z); };
  absl::InlinedVector<Position, 8> found;
  int32_t least_gap = kLocateHeightMm;
  index_->Search(BoxOf(point).Grown(kToleranceMm), [&](TriangleIndex triangle) {
    const auto at =
        PointWithinTolerance(CornersOf(triangles_[triangle], vertices_), {point.x, point.y});
    if (!at || std::abs(at->z - point.z) > kLocateHeightMm) return;
    found.push_back({{at->x, at->y, at->z, point.space}, triangle});
    least_gap = std::min(least_gap, height_gap(found.back()));
  });
  if (found.empty()) return std::nullopt;
  return *std::ranges::min_element(found, {}, [&](const Position& at) {
    const Triangle& triangle = triangles_[at.triangle];
    return std::tuple(height_gap(at) > least_gap + kSameStoreyMm, gate_sets_[triangle.gates].size(),
                      triangle.cost, Dot(point, at.point, at.point), height_gap(at), at.triangle);
  });
}

std::optional<Position> Mesh::Nearest(const Point& point, int64_t reach_mm,
                                      absl::FunctionRef<bool(const Triangle&)> accept) const {
  const Vertex target = {point.x, point.y, point.z};
  const int64_t reach = std::min(reach_mm, kFarthestMm);
  int64_t limit = reach * reach;
  std::optional<Position> best;
  index_->SearchOutwards({point.x, point.y}, limit, [&](TriangleIndex triangle) {
    if (!accept(triangles_[triangle])) return limit;
    const Vertex at = NearestInTriangle(CornersOf(triangles_[triangle], vertices_), target);
    if (const int64_t distance = Dot3(target, at, at); distance <= limit) {
      best = {{at.x, at.y, at.z, point.space}, triangle};
      limit = distance - 1;
    }
    return limit;
  });
  return best;
}

}  // namespace belfry::ground
