#include "pathfinding/visibility.h"

#include <algorithm>
#include <utility>

namespace belfry::pathfinding {

namespace {

bool Has(const TriangleList& triangles, TriangleIndex triangle) {
  return std::ranges::find(triangles, triangle) != triangles.end();
}

}  // namespace

// Which way a cone goes at each vertex cannot be predicted, and mispredicted branches would be most
// of a look's cost. So cones wait in a queue, and each step writes all its possible results and
// then counts those that hold.
class Visibility::Expansion {
 public:
  Expansion(const Visibility& visibility, const base::Point& eye, WaySets& sets, Buffers& buffers)
      : visibility_(visibility), eye_(eye), sets_(sets), buffers_(buffers) {}

  // Finds what is in one of the eye's own triangles, and all that is in view through those of its
  // sides that lead to none of the others.
  std::span<const Sighting> LookFrom(TriangleIndex triangle, const TriangleList& own) {
    const WaySet gates = visibility_.GatesInPlan(triangle);
    MakeRoom(3 + visibility_.inner_nodes_[triangle].size());
    for (const auto& [node, at] : visibility_.inner_nodes_[triangle]) {
      buffers_.seen[seen_++] = {node, gates, VectorBetween(eye_, at)};
    }
    const Portal* portals = &visibility_.portals_[3 * size_t{triangle}];
    for (int side = 0; side < 3; ++side) {
      const Portal& start = portals[(side + 1) % 3];  // Its apex is where this side starts.
      const Ray right = RayToApexOf(start);
      const Ray left = RayToApexOf(portals[(side + 2) % 3]);
      if (right.ends_at_node != 0 && right.line != Vector()) {
        buffers_.seen[seen_++] = {start.apex_node, gates, right.line};
      }
      if (start.left != kOpaque && Cross(right.line, left.line) > 0 && !Has(own, start.left / 3)) {
        buffers_.cones[cones_++] = {start.left, gates, right, left};
      }
    }
    FollowCones();
    return {buffers_.seen.data(), seen_};
  }

 private:
  Ray RayToApexOf(const Portal& portal) const {
    return {VectorBetween(eye_, portal.apex), portal.apex_node != kNoNode ? 1 : 0};
  }

  void MakeRoom(size_t more) {
    const size_t needed = std::max(cones_, seen_) + more;
    if (needed > room_) Grow(needed);
  }

  [[gnu::noinline]] void Grow(size_t needed) {
    room_ = std::max(2 * needed, buffers_.seen.size());
    buffers_.seen.resize(room_);
    buffers_.cones.resize(room_);
  }

  // One edge of a part of a cone: the apex if that is inside the cone's own edge.
  static Ray Narrowed(const Ray& edge, const Ray& apex, int64_t inside) {
    const int32_t is_inside = -static_cast<int32_t>(inside > 0);
    const int32_t is_inside_or_on = -static_cast<int32_t>(inside >= 0);
    return {{edge.line.x ^ ((edge.line.x ^ apex.line.x) & is_inside),
             edge.line.y ^ ((edge.line.y ^ apex.line.y) & is_inside)},
            (edge.ends_at_node & ~is_inside) | (apex.ends_at_node & is_inside_or_on)};
  }

  // Takes each cone through one triangle, and queues the parts that pass each side of the apex.
  void FollowCones() {
    const auto both = [](bool a, bool b) {
      return static_cast<size_t>(a) & static_cast<size_t>(b);
    };
    for (size_t next = 0; next < cones_; ++next) {
      const Portal& portal = visibility_.portals_[buffers_.cones[next].portal];
      if (!portal.is_plain) LookInside(next);
      MakeRoom(2);
      Cone* const cones = buffers_.cones.data();
      const WaySet gates = cones[next].gates;
      const Ray right = cones[next].right;
      const Ray left = cones[next].left;
      const Ray apex = RayToApexOf(portal);
      const int64_t inside_right = Cross(right.line, apex.line);
      const int64_t inside_left = Cross(apex.line, left.line);
      buffers_.seen[seen_] = {portal.apex_node, gates, apex.line};
      seen_ += apex.ends_at_node &
               both(inside_right >= right.ends_at_node, inside_left >= left.ends_at_node);
      cones[cones_] = {portal.right, gates, right, Narrowed(left, apex, inside_left)};
      cones_ += both(inside_right > 0, portal.right != kOpaque);
      cones[cones_] = {portal.left, gates, Narrowed(right, apex, inside_right), left};
      cones_ += both(inside_left > 0, portal.left != kOpaque);
    }
  }

  // Finds the inner nodes that the cone meets in its triangle, and adds that triangle's gates.
  void LookInside(size_t index) {
    const TriangleIndex triangle = buffers_.cones[index].portal / 3;
    MakeRoom(visibility_.inner_nodes_[triangle].size());
    Cone& cone = buffers_.cones[index];
    cone.gates = sets_.Union(cone.gates, visibility_.GatesInPlan(triangle));
    for (const auto& [node, at] : visibility_.inner_nodes_[triangle]) {
      const Vector line = VectorBetween(eye_, at);
      if (Cross(cone.right.line, line) >= 0 && Cross(line, cone.left.line) >= 0) {
        buffers_.seen[seen_++] = {node, cone.gates, line};
      }
    }
  }

  const Visibility& visibility_;
  const base::Point eye_;
  WaySets& sets_;
  Buffers& buffers_;
  size_t room_ = 0;
  size_t cones_ = 0;  // How much of each buffer is in use.
  size_t seen_ = 0;
};

Visibility::Visibility(std::shared_ptr<const Mesh> mesh, base::SpaceIndex space,
                       std::span<const NodeIndex> markers, std::vector<Node>& nodes, WaySets& sets)
    : mesh_(std::move(mesh)), plan_(mesh_), first_vertex_node_(nodes.size()) {
  for (const std::vector<WayIndex>& gates : mesh_->gate_sets()) {
    gate_sets_.push_back(sets.Intern(gates));
  }

  const std::span<const ground::Vertex> vertices = mesh_->vertices();
  std::vector<NodeIndex> node_at_vertex(vertices.size(), kNoNode);
  for (const auto& [vertex, triangle, before, after] : TurningVerticesOf(*mesh_)) {
    const auto [x, y, z] = vertices[vertex];
    node_at_vertex[vertex] = nodes.size();
    nodes.push_back({{{x, y, z, space}, triangle},
                     VectorBetween(vertices[vertex], vertices[before]),
                     VectorBetween(vertices[vertex], vertices[after])});
  }
  end_of_vertex_nodes_ = nodes.size();

  for (const NodeIndex marker : markers) {
    inner_triangles_.emplace_back(marker, TrianglesOf(nodes[marker].position));
  }
  for (auto& [point, triangles, cost] : BorderPointsOf(*mesh_)) {
    point.space = space;
    inner_triangles_.emplace_back(nodes.size(),
                                  TriangleList{plan_.TriangleAtBorder(triangles[0], triangles[1]),
                                               plan_.TriangleAtBorder(triangles[1], triangles[0])});
    nodes.push_back({{point, triangles.front()}});
    nodes.back().cheaper_cost = cost;
  }
  inner_nodes_ = Rows<InnerNode>(plan_.triangles().size(), [&](const auto& add) {
    for (const auto& [node, triangles] : inner_triangles_) {
      const base::Point& point = nodes[node].position.point;
      for (const TriangleIndex triangle : triangles) add(triangle, {node, {point.x, point.y}});
    }
  });
  AddPortals(node_at_vertex);
  CloseDeadEnds();
}

void Visibility::ForEachNode(std::span<const Node> nodes,
                             absl::FunctionRef<bool(NodeIndex, const TriangleList&)> visit) const {
  for (NodeIndex node = first_vertex_node_; node < end_of_vertex_nodes_; ++node) {
    if (!visit(node, TrianglesOf(nodes[node].position))) return;
  }
  for (const auto& [node, triangles] : inner_triangles_) {
    if (!visit(node, triangles)) return;
  }
}

void Visibility::Look(const base::Point& eye, const TriangleList& triangles, WaySets& sets,
                      Buffers& buffers, std::vector<Link>& links) const {
  for (const TriangleIndex triangle : triangles) {
    const ground::Cost cost = plan_.triangles()[triangle].cost;
    const auto seen = Expansion(*this, eye, sets, buffers).LookFrom(triangle, triangles);
    links.resize(links.size() + seen.size());
    std::ranges::transform(seen, links.end() - std::ssize(seen), [&](const Sighting& each) {
      return Link{each.node, CostOf(each.line, cost), each.gates};
    });
  }
}

std::optional<Link> Visibility::LinkBetween(const Position& start, const Position& goal,
                                            WaySets& sets) const {
  ground::Cost cost = mesh_->triangles()[start.triangle].cost;
  WaySet gates = GatesAt(start.triangle);
  const auto enter = [&](const ground::Triangle& triangle, const base::Point& at) {
    if (at == start.point) cost = triangle.cost;
    gates = sets.Union(gates, gate_sets_[triangle.gates]);
    return triangle.cost == cost;
  };
  const std::optional<Position> end = mesh_->Trace(start, goal.point, enter);
  if (!end || !Has(TrianglesAt(*mesh_, goal), end->triangle)) return std::nullopt;
  return Link{kGoal, CostOf(VectorBetween(start.point, goal.point), cost), gates};
}

Visibility::PortalIndex Visibility::PortalBeyond(TriangleIndex triangle, int side) const {
  const ground::Triangle& here = plan_.triangles()[triangle];
  const TriangleIndex neighbour = here.neighbours[side];
  if (neighbour == ground::kNoTriangle) return kOpaque;
  const ground::Triangle& there = plan_.triangles()[neighbour];
  if (there.cost != here.cost) return kOpaque;
  const auto* start = std::ranges::find(there.vertices, here.vertices[(side + 1) % 3]);
  return 3 * neighbour + static_cast<PortalIndex>(start - there.vertices.begin());
}

void Visibility::AddPortals(std::span<const NodeIndex> node_at_vertex) {
  portals_.reserve(3 * plan_.triangles().size());
  for (TriangleIndex index = 0; index < plan_.triangles().size(); ++index) {
    const ground::Triangle& triangle = plan_.triangles()[index];
    for (int side = 0; side < 3; ++side) {
      const ground::VertexIndex apex = triangle.vertices[(side + 2) % 3];
      portals_.push_back({{mesh_->vertices()[apex].x, mesh_->vertices()[apex].y},
                          node_at_vertex[apex],
                          PortalBeyond(index, (side + 1) % 3),
                          PortalBeyond(index, (side + 2) % 3),
                          triangle.gates == 0 && inner_nodes_[index].empty()});
    }
  }
}

// A triangle in an inner corner of a wall, with no node of its own, is not worth a look.
void Visibility::CloseDeadEnds() {
  for (Portal& portal : portals_) {
    for (PortalIndex* next : {&portal.right, &portal.left}) {
      if (*next == kOpaque) continue;
      const Portal& beyond = portals_[*next];
      if (beyond.right == kOpaque && beyond.left == kOpaque && beyond.apex_node == kNoNode &&
          inner_nodes_[*next / 3].empty()) {
        *next = kOpaque;
      }
    }
  }
}

}  // namespace belfry::pathfinding
