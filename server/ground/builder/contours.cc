#include "ground/builder/contours.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "ground/build.h"
#include "ground/builder/input_limits.h"
#include "ground/geometry.h"
#include "ground/half_edges.h"

namespace belfry::ground {
namespace {

class ContourCutter {
 public:
  explicit ContourCutter(Surface surface)
      : triangles_(std::move(surface.triangles)),
        mesh_(Connect(std::move(surface.vertices), triangles_)),
        next_piece_(triangles_.size(), kNoTriangle) {}

  size_t size() const { return triangles_.size(); }

  // Cuts all the pieces of a triangle of the input.
  void Cut(TriangleIndex whole, int32_t z) {
    for (TriangleIndex piece = whole; piece != kNoTriangle;) {
      const Side first = 3 * piece;
      if (!Split(first, z) && !Split(first + 1, z) && !Split(first + 2, z)) {
        piece = next_piece_[piece];
      }
    }
  }

  Surface Finish() && {
    for (Side side = 0; side < mesh_.origins.size(); ++side) {
      triangles_[side / 3].vertices[side % 3] = mesh_.origins[side];
    }
    return {std::move(mesh_.vertices), std::move(triangles_)};
  }

 private:
  bool CanSplit(Side side, const Vertex& at) const {
    return side == kNoSide || (Turn(mesh_.From(side), at, mesh_.Apex(side)) > 0 &&
                               Turn(at, mesh_.To(side), mesh_.Apex(side)) > 0);
  }

  // A whole point beside where the side passes the height, which turns no triangle over.
  std::optional<Vertex> CrossingOf(Side side, int32_t z) const {
    const Vertex& from = mesh_.From(side);
    const Vertex& to = mesh_.To(side);
    if (z <= std::min(from.z, to.z) || z >= std::max(from.z, to.z)) return std::nullopt;
    const Vertex rounded = Interpolate(from, to, std::abs(z - from.z), std::abs(to.z - from.z));
    for (const int32_t x : {0, -1, 1}) {
      for (const int32_t y : {0, -1, 1}) {
        const Vertex at = {rounded.x + x, rounded.y + y, z};
        if (CanSplit(side, at) && CanSplit(mesh_.twins[side], at)) return at;
      }
    }
    return std::nullopt;
  }

  // Returns whether it did.
  bool Split(Side side, int32_t z) {
    const std::optional<Vertex> at = CrossingOf(side, z);
    if (!at) return false;
    const auto vertex = static_cast<VertexIndex>(mesh_.vertices.size());
    mesh_.vertices.push_back(*at);
    mesh_.leaving.push_back(kNoSide);
    const Side twin = mesh_.twins[side];
    const auto [start, end] = Halve(side, vertex, {kNoSide, kNoSide});
    if (twin != kNoSide) Halve(twin, vertex, {end, start});
    return true;
  }

  // Makes two of a side's triangle. Returns the side's halves, which get `twins`.
  std::pair<Side, Side> Halve(Side side, VertexIndex middle, std::pair<Side, Side> twins) {
    const TriangleIndex kept = side / 3;
    const auto added = static_cast<TriangleIndex>(triangles_.size());
    const VertexIndex from = mesh_.origins[side];
    const VertexIndex to = mesh_.origins[Next(side)];
    const VertexIndex apex = mesh_.origins[Previous(side)];
    const Side after = mesh_.twins[Next(side)];
    mesh_.Set(kept, {from, middle, apex}, {twins.first, kNoSide, mesh_.twins[Previous(side)]});
    mesh_.Set(added, {middle, to, apex}, {twins.second, after, 3 * kept + 1});
    triangles_.push_back(triangles_[kept]);
    next_piece_.push_back(std::exchange(next_piece_[kept], added));
    return {3 * kept, 3 * added};
  }

  std::vector<Triangle> triangles_;  // For their costs; `mesh_` has their vertices.
  HalfEdges mesh_;
  std::vector<TriangleIndex> next_piece_;  // By triangle: a linked list of the pieces of each.
};

}  // namespace

absl::StatusOr<Surface> CutAlongContours(Surface surface, const Contours& contours) {
  if (contours.empty()) return surface;
  ContourCutter cutter(std::move(surface));
  for (const auto& [z, triangles] : contours) {
    for (const TriangleIndex triangle : triangles) cutter.Cut(triangle, z);
    if (cutter.size() > kMaxGroundCorners) return TooManyCorners();
  }
  return std::move(cutter).Finish();
}

}  // namespace belfry::ground
