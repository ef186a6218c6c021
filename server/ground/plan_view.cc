#include "ground/plan_view.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "ground/builder/simplify.h"
#include "ground/geometry.h"

namespace belfry::ground {
namespace {

// In sixths of a millimetre, in which centroids and the middles of sides are exact.
struct Sixths {
  int64_t x = 0;
  int64_t y = 0;
};

Sixths MeanOf(const auto&... points) {
  constexpr int64_t kWeight = 6 / sizeof...(points);
  return {((kWeight * points.x) + ...), ((kWeight * points.y) + ...)};
}

Sixths CentroidOf(const Mesh& mesh, TriangleIndex triangle) {
  const auto [a, b, c] = mesh.triangles()[triangle].vertices;
  return MeanOf(mesh.vertices()[a], mesh.vertices()[b], mesh.vertices()[c]);
}

Sixths MiddleOfSide(const Mesh& mesh, TriangleIndex triangle, size_t side) {
  const auto& corners = mesh.triangles()[triangle].vertices;
  return MeanOf(mesh.vertices()[corners[side]], mesh.vertices()[corners[(side + 1) % 3]]);
}

bool IsRightOf(const Sixths& a, const Sixths& b, const Sixths& point) {
  return Int128{b.x - a.x} * (point.y - a.y) < Int128{b.y - a.y} * (point.x - a.x);
}

// Follows a line across `triangles`, and returns the one in which it ends. The line lies within one
// triangle of the mesh, so it meets no wall or vertex before its end.
TriangleIndex Follow(const Mesh& mesh, std::span<const Triangle> triangles, TriangleIndex index,
                     const Sixths& from, const Sixths& to) {
  for (size_t side = 0; side < 3;) {
    const Triangle& triangle = triangles[index];
    const Sixths right = MeanOf(mesh.vertices()[triangle.vertices[side]]);
    const Sixths left = MeanOf(mesh.vertices()[triangle.vertices[(side + 1) % 3]]);
    if (triangle.neighbours[side] != kNoTriangle && IsRightOf(right, left, to) &&
        IsRightOf(from, to, right) && IsRightOf(to, from, left)) {
      index = triangle.neighbours[side];
      side = 0;
    } else {
      ++side;
    }
  }
  return index;
}

}  // namespace

PlanView::PlanView(std::shared_ptr<const Mesh> mesh) : mesh_(std::move(mesh)) {
  if (mesh_->is_flat()) return;
  triangles_ = WithoutInnerVertices(*mesh_);
  FindAnchors();
}

TriangleIndex PlanView::TriangleAt(const Position& position) const {
  if (mesh_->is_flat()) return position.triangle;
  return Follow(*mesh_, triangles_, anchors_[position.triangle],
                CentroidOf(*mesh_, position.triangle), MeanOf(position.point));
}

TriangleIndex PlanView::TriangleAtBorder(TriangleIndex triangle, TriangleIndex neighbour) const {
  if (mesh_->is_flat()) return triangle;
  const auto& neighbours = mesh_->triangles()[triangle].neighbours;
  const size_t side = std::ranges::find(neighbours, neighbour) - neighbours.begin();
  return Follow(*mesh_, triangles_, anchors_[triangle], CentroidOf(*mesh_, triangle),
                MiddleOfSide(*mesh_, triangle, side));
}

// A flood fill of the mesh from the walls, which both have. Only one wall starts at each vertex.
void PlanView::FindAnchors() {
  const std::span<const Triangle> originals = mesh_->triangles();
  std::vector<TriangleIndex> at_wall(mesh_->vertices().size(), kNoTriangle);
  for (size_t i = 0; i < 3 * triangles_.size(); ++i) {
    const Triangle& triangle = triangles_[i / 3];
    if (triangle.neighbours[i % 3] == kNoTriangle) at_wall[triangle.vertices[i % 3]] = i / 3;
  }

  anchors_.assign(originals.size(), kNoTriangle);
  std::vector<TriangleIndex> stack;
  const auto enter = [&](TriangleIndex original, TriangleIndex start, const Sixths& middle) {
    anchors_[original] = Follow(*mesh_, triangles_, start, middle, CentroidOf(*mesh_, original));
    stack.push_back(original);
  };
  for (size_t i = 0; i < 3 * originals.size(); ++i) {
    if (originals[i / 3].neighbours[i % 3] != kNoTriangle) continue;
    enter(i / 3, at_wall[originals[i / 3].vertices[i % 3]], MiddleOfSide(*mesh_, i / 3, i % 3));
  }
  while (!stack.empty()) {
    const TriangleIndex original = stack.back();
    stack.pop_back();
    for (size_t side = 0; side < 3; ++side) {
      const TriangleIndex next = originals[original].neighbours[side];
      if (next == kNoTriangle || anchors_[next] != kNoTriangle) continue;
      enter(next, TriangleAtBorder(original, next), MiddleOfSide(*mesh_, original, side));
    }
  }
}

}  // namespace belfry::ground
