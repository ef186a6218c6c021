#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ground/mesh.h"

namespace belfry::ground {

// The ground of a mesh as it is seen from above, without the vertices that only give it heights.
// It has the mesh's walls and borders of cost and gates, side for side, and its storeys stay apart.
// Immutable.
class PlanView {
 public:
  explicit PlanView(std::shared_ptr<const Mesh> mesh);

  // Their vertices are the mesh's. Those of a flat mesh are its own triangles.
  std::span<const Triangle> triangles() const {
    return mesh_->is_flat() ? mesh_->triangles() : triangles_;
  }

  // The triangle that contains a position on the mesh, and has the same cost and gates.
  TriangleIndex TriangleAt(const Position& position) const;

  // The triangle that has the border between two triangles of the mesh, on the side of the first.
  TriangleIndex TriangleAtBorder(TriangleIndex triangle, TriangleIndex neighbour) const;

 private:
  void FindAnchors();

  std::shared_ptr<const Mesh> mesh_;
  std::vector<Triangle> triangles_;
  std::vector<TriangleIndex> anchors_;  // By triangle of the mesh: the one that has its centroid.
};

}  // namespace belfry::ground
