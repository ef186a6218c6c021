#include "pathfinding/visibility.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace belfry::pathfinding {

// One look.
class Visibility::Expansion {
 public:
  Expansion(const Visibility& visibility, const Viewpoint& eye, const Viewpoint* goal,
            WaySets& sets, std::vector<Link>& links)
      : visibility_(visibility), eye_(eye), goal_(goal), sets_(sets), links_(links) {}

  // Lists what is in one of the eye's own triangles, and all that is in view through its sides.
  void LookFrom(TriangleIndex triangle) {
    cost_ = visibility_.mesh_->triangles()[triangle].cost;
    const WaySet gates = visibility_.GatesAt(triangle);
    ListInside(triangle, gates, [](const Ray& /*ray*/) { return true; });
    const Portal* portals = &visibility_.portals_[3 * size_t{triangle}];
    for (int side = 0; side < 3; ++side) {
      const Portal& start = portals[(side + 1) % 3];  // Its apex is where this side starts.
      const Ray right = RayToApexOf(start);
      const Ray left = RayToApexOf(portals[(side + 2) % 3]);
      if (right.ends_at_node && (right.x != 0 || right.y != 0)) List(start.apex_node, right, gates);
      if (start.left == kOpaque || Cross(right, left) <= 0 || Has(eye_, start.left / 3)) continue;
      cones_.push_back({start.left, gates, right, left});
    }
    while (!cones_.empty()) {
      Cone cone = cones_.back();
      cones_.pop_back();
      while (cone.portal != kOpaque) Advance(cone);
    }
  }

 private:
  // From the eye.
  struct Ray {
    int32_t x;
    int32_t y;
    bool ends_at_node = false;  // What lies further along it is reached through that node.
  };

  // The part of the view that is about to pass through a portal.
  struct Cone {
    PortalIndex portal;
    WaySet gates;  // Those that it has passed.
    Ray right;
    Ray left;
  };

  // Positive if `b` is to the left of `a`.
  static int64_t Cross(const Ray& a, const Ray& b) {
    return int64_t{a.x} * b.y - int64_t{a.y} * b.x;
  }

  static bool Has(const Viewpoint& viewpoint, TriangleIndex triangle) {
    return std::ranges::find(viewpoint.triangles, triangle) != viewpoint.triangles.end();
  }

  Ray RayTo(int32_t x, int32_t y) const { return {x - eye_.point.x, y - eye_.point.y}; }

  Ray RayToApexOf(const Portal& portal) const {
    return {portal.apex_x - eye_.point.x, portal.apex_y - eye_.point.y,
            portal.apex_node != kNoNode};
  }

  // Rounded up, so that a turn never saves anything by rounding.
  void List(NodeIndex node, const Ray& ray, WaySet gates) {
    const double length =
        std::sqrt(static_cast<double>(int64_t{ray.x} * ray.x + int64_t{ray.y} * ray.y));
    const double cost = std::min<double>(length * cost_ / ground::kUsualCost, kMaxLinkCost - 1);
    links_.push_back({node, static_cast<uint32_t>(cost) + 1, gates});
  }

  void ListInside(TriangleIndex triangle, WaySet gates, const auto& is_in_view) {
    for (const auto& [node, x, y] : visibility_.inner_nodes_[triangle]) {
      if (is_in_view(RayTo(x, y))) List(node, RayTo(x, y), gates);
    }
    if (goal_ == nullptr || !Has(*goal_, triangle)) return;
    const Ray ray = RayTo(goal_->point.x, goal_->point.y);
    if (is_in_view(ray)) List(kGoal, ray, gates);
  }

  // Takes the cone through one triangle.
  void Advance(Cone& cone) {
    const Portal& portal = visibility_.portals_[cone.portal];
    const TriangleIndex triangle = cone.portal / 3;
    if (!portal.is_plain || (goal_ != nullptr && Has(*goal_, triangle))) {
      cone.gates = sets_.Union(cone.gates, visibility_.GatesAt(triangle));
      ListInside(triangle, cone.gates, [&](const Ray& ray) {
        return Cross(cone.right, ray) >= 0 && Cross(ray, cone.left) >= 0;
      });
    }
    const Ray apex = RayToApexOf(portal);
    const int64_t inside_right = Cross(cone.right, apex);
    const int64_t inside_left = Cross(apex, cone.left);
    if (inside_right > 0 && inside_left > 0) {
      if (apex.ends_at_node) List(portal.apex_node, apex, cone.gates);
      if (portal.left != kOpaque) cones_.push_back({portal.left, cone.gates, apex, cone.left});
      cone.portal = portal.right;
      cone.left = apex;
      return;
    }
    const bool goes_left = inside_right <= 0;
    cone.portal = goes_left ? portal.left : portal.right;
    if (inside_right != 0 && inside_left != 0) return;
    Ray& edge = goes_left ? cone.right : cone.left;
    if (!apex.ends_at_node || edge.ends_at_node) return;
    List(portal.apex_node, apex, cone.gates);
    edge.ends_at_node = true;
  }

  const Visibility& visibility_;
  const Viewpoint& eye_;
  const Viewpoint* goal_;
  WaySets& sets_;
  std::vector<Link>& links_;
  ground::Cost cost_ = ground::kUsualCost;
  absl::InlinedVector<Cone, 64> cones_;
};

Visibility::Visibility(std::shared_ptr<const Mesh> mesh, base::SpaceIndex space,
                       std::span<const NodeIndex> markers, std::vector<Node>& nodes, WaySets& sets)
    : mesh_(std::move(mesh)), first_vertex_node_(nodes.size()) {
  for (const std::vector<WayIndex>& gates : mesh_->gate_sets()) {
    gate_sets_.push_back(sets.Intern(gates));
  }

  const std::span<const ground::Vertex> vertices = mesh_->vertices();
  std::vector<NodeIndex> node_at_vertex(vertices.size(), kNoNode);
  for (const auto& [vertex, triangle, before, after] : TurningVerticesOf(*mesh_)) {
    const auto [x, y, z] = vertices[vertex];
    node_at_vertex[vertex] = nodes.size();
    nodes.push_back({{{x, y, z, space}, triangle},
                     {vertices[before].x - x, vertices[before].y - y},
                     {vertices[after].x - x, vertices[after].y - y}});
  }
  end_of_vertex_nodes_ = nodes.size();

  for (const NodeIndex marker : markers) {
    inner_triangles_.emplace_back(marker, TrianglesAt(*mesh_, nodes[marker].position));
  }
  for (auto& [point, triangles] : BorderPointsOf(*mesh_)) {
    point.space = space;
    inner_triangles_.emplace_back(nodes.size(), triangles);
    nodes.push_back({{point, triangles.front()}});
  }
  inner_nodes_ = Rows<InnerNode>(mesh_->triangles().size(), [&](const auto& add) {
    for (const auto& [node, triangles] : inner_triangles_) {
      const base::Point& point = nodes[node].position.point;
      for (const TriangleIndex triangle : triangles) add(triangle, {node, point.x, point.y});
    }
  });
  AddPortals(node_at_vertex);
}

void Visibility::ForEachNode(std::span<const Node> nodes,
                             absl::FunctionRef<bool(NodeIndex, const TriangleList&)> visit) const {
  for (NodeIndex node = first_vertex_node_; node < end_of_vertex_nodes_; ++node) {
    if (!visit(node, TrianglesAt(*mesh_, nodes[node].position))) return;
  }
  for (const auto& [node, triangles] : inner_triangles_) {
    if (!visit(node, triangles)) return;
  }
}

void Visibility::Look(const Viewpoint& eye, const Viewpoint* goal, WaySets& sets,
                      std::vector<Link>& links) const {
  Expansion expansion(*this, eye, goal, sets, links);
  for (const TriangleIndex triangle : eye.triangles) expansion.LookFrom(triangle);
}

Visibility::PortalIndex Visibility::PortalBeyond(TriangleIndex triangle, int side) const {
  const ground::Triangle& here = mesh_->triangles()[triangle];
  const TriangleIndex neighbour = here.neighbours[side];
  if (neighbour == ground::kNoTriangle) return kOpaque;
  const ground::Triangle& there = mesh_->triangles()[neighbour];
  if (there.cost != here.cost) return kOpaque;
  const auto* start = std::ranges::find(there.vertices, here.vertices[(side + 1) % 3]);
  return 3 * neighbour + (start - there.vertices.begin());
}

void Visibility::AddPortals(std::span<const NodeIndex> node_at_vertex) {
  portals_.reserve(3 * mesh_->triangles().size());
  for (TriangleIndex index = 0; index < mesh_->triangles().size(); ++index) {
    const ground::Triangle& triangle = mesh_->triangles()[index];
    for (int side = 0; side < 3; ++side) {
      const ground::VertexIndex apex = triangle.vertices[(side + 2) % 3];
      portals_.push_back({mesh_->vertices()[apex].x, mesh_->vertices()[apex].y,
                          node_at_vertex[apex], PortalBeyond(index, (side + 1) % 3),
                          PortalBeyond(index, (side + 2) % 3),
                          triangle.gates == 0 && inner_nodes_[index].empty()});
    }
  }
}

}  // namespace belfry::pathfinding
