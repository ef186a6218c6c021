#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "pathfinding/graph.h"
#include "pathfinding/turning_points.h"

namespace belfry::pathfinding {

// A node of the network: a marker, or a point of a mesh at which a route may turn.
struct Node {
  // From the node to the next vertex along each of its two walls. Zero if a route may turn any way.
  struct Wall {
    int32_t x = 0;
    int32_t y = 0;
  };

  Position position;  // With no triangle for a marker that is off the ground.
  Wall before;
  Wall after;

  // Whether the line from here to `other` only touches the corner. A best route uses no other.
  bool IsTangent(const base::Point& other) const {
    const int64_t x = int64_t{other.x} - position.point.x;
    const int64_t y = int64_t{other.y} - position.point.y;
    const int64_t first = x * before.y - y * before.x;
    const int64_t second = x * after.y - y * after.x;
    return (first >= 0 && second >= 0) || (first <= 0 && second <= 0);
  }
};

// Finds the nodes that a straight walk reaches from a point of one mesh, by triangular expansion:
// it follows a cone of view from triangle to triangle, and splits it at each vertex inside it. So
// the cost follows what is in view. The view passes through gates, and ends where the ground's cost
// changes. Immutable once built.
class Visibility {
 public:
  // Appends the mesh's turning points to `nodes`. `markers` are those of `nodes` that are on the
  // mesh and that a route may pass through.
  Visibility(std::shared_ptr<const Mesh> mesh, base::SpaceIndex space,
             std::span<const NodeIndex> markers, std::vector<Node>& nodes, WaySets& sets);

  const Mesh& mesh() const { return *mesh_; }

  WaySet GatesAt(TriangleIndex triangle) const {
    return gate_sets_[mesh_->triangles()[triangle].gates];
  }

  // Each node on the mesh that routes pass through, with the triangles that it stands in.
  void ForEachNode(std::span<const Node> nodes,
                   absl::FunctionRef<bool(NodeIndex, const TriangleList&)> visit) const;

  // Where a look is taken from, or what it looks out for.
  struct Viewpoint {
    base::Point point;
    TriangleList triangles;
  };

  // Appends a link to each node in view, and one to kGoal if `goal` is. A node that is exactly
  // behind another is left out, and one may be listed more than once.
  void Look(const Viewpoint& eye, const Viewpoint* goal, WaySets& sets,
            std::vector<Link>& links) const;

 private:
  class Expansion;

  using PortalIndex = uint32_t;  // 3 × triangle + side.

  // A triangle as it is seen on entering it by one side.
  struct Portal {
    int32_t apex_x = 0;  // Of the vertex opposite that side.
    int32_t apex_y = 0;
    NodeIndex apex_node = kNoNode;
    PortalIndex right = 0;  // The portals beyond its other two sides, or kOpaque.
    PortalIndex left = 0;
    bool is_plain = true;  // It is in no gate, and has no inner node.
  };

  // A node that is no vertex.
  struct InnerNode {
    NodeIndex node = 0;
    int32_t x = 0;
    int32_t y = 0;
  };

  static constexpr PortalIndex kOpaque = -1;

  PortalIndex PortalBeyond(TriangleIndex triangle, int side) const;
  void AddPortals(std::span<const NodeIndex> node_at_vertex);

  std::shared_ptr<const Mesh> mesh_;
  std::vector<WaySet> gate_sets_;  // As Mesh::gate_sets.
  std::vector<Portal> portals_;
  Rows<InnerNode> inner_nodes_;  // By triangle.
  std::vector<std::pair<NodeIndex, TriangleList>> inner_triangles_;
  NodeIndex first_vertex_node_ = 0;
  NodeIndex end_of_vertex_nodes_ = 0;
};

}  // namespace belfry::pathfinding
