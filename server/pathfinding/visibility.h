#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ground/outline.h"
#include "ground/plan_view.h"
#include "pathfinding/graph.h"
#include "pathfinding/node.h"
#include "pathfinding/turning_points.h"

namespace belfry::pathfinding {

// Finds the nodes that a straight walk reaches from a point of one mesh, by triangular expansion:
// it follows a cone of view from triangle to triangle, and splits it at each vertex inside it. So
// the cost follows what is in view. The view passes through gates, and ends where the ground's cost
// changes. It looks across the mesh's plan view, so detail of height costs nothing, and every
// TriangleList here is of that. Immutable once built.
class Visibility {
  using PortalIndex = uint32_t;  // 3 × triangle + side.

  // From the eye.
  struct Ray {
    Vector line;
    int32_t ends_at_node = 0;  // If 1, what lies further along it is reached through that node.
  };

  // A part of the view that is about to pass through a portal.
  struct Cone {
    PortalIndex portal = 0;
    WaySet gates{};  // Those that it has passed.
    Ray right;
    Ray left;
  };

  struct Sighting {
    NodeIndex node = 0;
    WaySet gates{};
    Vector line;
  };

 public:
  // Memory that one thread's looks reuse.
  struct Buffers {
    std::vector<Cone> cones;
    std::vector<Sighting> seen;
  };

  // Appends the mesh's turning points to `nodes`. `markers` are those of `nodes` that are on the
  // mesh and that a route may pass through.
  Visibility(std::shared_ptr<const Mesh> mesh, base::SpaceIndex space,
             std::span<const NodeIndex> markers, std::vector<Node>& nodes, WaySets& sets);

  const Mesh& mesh() const { return *mesh_; }

  WaySet GatesAt(TriangleIndex triangle) const {
    return gate_sets_[mesh_->triangles()[triangle].gates];
  }

  TriangleList TrianglesOf(const Position& position) const {
    return TrianglesAt(mesh_->vertices(), plan_.triangles(),
                       {position.point, plan_.TriangleAt(position)});
  }

  // Each node on the mesh that routes pass through, with the triangles that it stands in.
  void ForEachNode(std::span<const Node> nodes,
                   absl::FunctionRef<bool(NodeIndex, const TriangleList&)> visit) const;

  // Appends a link to each node in view from a point that is in these triangles. A node that is
  // exactly behind another is left out, and one may be listed more than once.
  void Look(const base::Point& eye, const TriangleList& triangles, WaySets& sets, Buffers& buffers,
            std::vector<Link>& links) const;

  // A link to kGoal, if `goal` is in view.
  std::optional<Link> LinkBetween(const Position& start, const Position& goal, WaySets& sets) const;

 private:
  class Expansion;

  // A triangle as it is seen on entering it by one side.
  struct Portal {
    ground::Corner apex;  // The vertex opposite that side.
    NodeIndex apex_node = kNoNode;
    PortalIndex right = 0;  // The portals beyond its other two sides, or kOpaque.
    PortalIndex left = 0;
    bool is_plain = true;  // It is in no gate, and has no inner node.
  };

  // A node that is no vertex.
  struct InnerNode {
    NodeIndex node = 0;
    ground::Corner at;
  };

  static constexpr PortalIndex kOpaque = -1;

  WaySet GatesInPlan(TriangleIndex triangle) const {
    return gate_sets_[plan_.triangles()[triangle].gates];
  }
  PortalIndex PortalBeyond(TriangleIndex triangle, int side) const;
  void AddPortals(std::span<const NodeIndex> node_at_vertex);
  void CloseDeadEnds();

  std::shared_ptr<const Mesh> mesh_;
  ground::PlanView plan_;
  std::vector<WaySet> gate_sets_;  // As Mesh::gate_sets.
  std::vector<Portal> portals_;
  Rows<InnerNode> inner_nodes_;  // By triangle.
  std::vector<std::pair<NodeIndex, TriangleList>> inner_triangles_;
  NodeIndex first_vertex_node_ = 0;
  NodeIndex end_of_vertex_nodes_ = 0;
};

}  // namespace belfry::pathfinding
