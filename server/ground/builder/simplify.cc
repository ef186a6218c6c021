#include "ground/builder/simplify.h"

#include <algorithm>
#include <array>
#include <deque>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "ground/geometry.h"
#include "ground/half_edges.h"

namespace belfry::ground {
namespace {

constexpr int64_t kPlaneToleranceMm = 10;
constexpr VertexIndex kNoVertex = std::numeric_limits<VertexIndex>::max();

bool IsWithinPlaneTolerance(Int128 scaled_height, int64_t scale) {
  return std::max(scaled_height, -scaled_height) <= Int128{kPlaneToleranceMm} * scale;
}

class Simplifier {
 public:
  Simplifier(HalfEdges mesh, std::vector<Triangle> triangles)
      : triangles_(std::move(triangles)), mesh_(std::move(mesh)), removed_(triangles_.size()) {
    for (Side side = 0; side < mesh_.origins.size(); ++side) {
      if (mesh_.twins[side] < side) unchecked_.push_back(side);
    }
    RestoreDelaunay();
  }

  Surface RemoveNeedlessVertices() && {
    for (VertexIndex vertex = 0; vertex < mesh_.vertices.size(); ++vertex) {
      if (mesh_.leaving[vertex] != kNoSide) RemoveIfNeedless(vertex);
    }
    return InHilbertOrder();
  }

  // Each round takes every other vertex that is left, which thins evenly and keeps the fans small.
  std::vector<Triangle> RemoveInnerVertices() && {
    for (size_t step = 1; step <= mesh_.vertices.size(); step *= 2) {
      for (size_t vertex = step - 1; vertex < mesh_.vertices.size(); vertex += 2 * step) {
        if (mesh_.leaving[vertex] == kNoSide) continue;
        ListFan(vertex);
        if (!IsBorder(fan_[0])) RemoveIfNeedless(vertex);
      }
    }
    return WithNeighbours();
  }

 private:
  // A corner of the hole that a removed vertex leaves, and the twin of its side to the next.
  struct HoleCorner {
    VertexIndex vertex = 0;
    Side twin = kNoSide;
  };

  bool IsBorder(Side side) const {
    if (mesh_.twins[side] == kNoSide) return true;
    const Triangle& here = triangles_[side / 3];
    const Triangle& there = triangles_[mesh_.twins[side] / 3];
    return here.cost != there.cost || here.gates != there.gates;
  }

  int64_t AreaAt(Side side) const {
    return Turn(mesh_.From(side), mesh_.To(side), mesh_.Apex(side));
  }

  Int128 HeightAbove(Side side, const Vertex& point) const {
    return ScaledHeightAbove(mesh_.From(side), mesh_.To(side), mesh_.Apex(side), point);
  }

  void CheckLater(TriangleIndex triangle) {
    for (Side side = 3 * triangle; side < 3 * triangle + 3; ++side) unchecked_.push_back(side);
  }

  void RestoreDelaunay() {
    while (!unchecked_.empty()) {
      const Side side = unchecked_.back();
      unchecked_.pop_back();
      if (IsBorder(side) || mesh_.IsDelaunay(side)) continue;
      const Side twin = mesh_.twins[side];
      // At this scale, the height is that between the two diagonals where they cross.
      if (!IsWithinPlaneTolerance(HeightAbove(side, mesh_.Apex(twin)),
                                  AreaAt(side) + AreaAt(twin))) {
        continue;
      }
      mesh_.Flip(side);
      CheckLater(side / 3);
      CheckLater(twin / 3);
    }
  }

  // Lists the sides that leave a vertex, anticlockwise, and from a border if there is one.
  void ListFan(VertexIndex vertex) {
    fan_.assign(1, mesh_.FirstOfFan(mesh_.leaving[vertex]));
    for (Side side = mesh_.Rotate(fan_[0]); side != kNoSide && side != fan_[0];
         side = mesh_.Rotate(side)) {
      fan_.push_back(side);
    }
    std::ranges::rotate(fan_, std::ranges::find_if(fan_, [&](Side s) { return IsBorder(s); }));
  }

  // Whether the fan lies in one plane, and goes round no more than once.
  bool IsFanPlanar() const {
    const Side largest = std::ranges::max(fan_, {}, [&](Side side) { return AreaAt(side); });
    const auto is_in_plane = [&](const Vertex& point) {
      return IsWithinPlaneTolerance(HeightAbove(largest, point), AreaAt(largest));
    };
    const Vertex& centre = mesh_.From(fan_[0]);
    const Vertex& first = mesh_.To(fan_[0]);
    return is_in_plane(first) && std::ranges::all_of(fan_, [&](Side side) {
             const bool laps = side != fan_[0] && Turn(centre, mesh_.To(side), first) >= 0 &&
                               Turn(centre, mesh_.Apex(side), first) < 0;
             return !laps && is_in_plane(mesh_.Apex(side));
           });
  }

  void RemoveIfNeedless(VertexIndex vertex) {
    ListFan(vertex);
    const auto is_border = [&](Side side) { return IsBorder(side); };
    const auto split = std::find_if(fan_.begin() + 1, fan_.end(), is_border);
    const std::span<const Side> first(fan_.begin(), split);
    const std::span<const Side> second(split, fan_.end());
    const auto borders = std::ranges::count_if(fan_, is_border);
    if (borders > (mesh_.twins[fan_[0]] == kNoSide ? 1 : 2)) return;

    const Vertex& centre = mesh_.vertices[vertex];
    const Vertex& start = mesh_.To(first.front());
    const Vertex& end = mesh_.Apex(first.back());
    const bool is_straight = Turn(centre, start, end) == 0 && Dot(centre, start, end) < 0;
    if ((borders > 0 && !is_straight) || !IsFanPlanar()) return;

    const Side border = Refill(first, centre, kNoSide);
    if (!second.empty()) Refill(second, centre, border);
    RestoreDelaunay();
  }

  // Replaces a whole or half fan with triangles that do without its centre, by clipping ears. For a
  // half, returns the new side through the centre, which gets `border_twin` as its twin.
  Side Refill(std::span<const Side> sector, const Vertex& centre, Side border_twin) {
    hole_.clear();
    for (const Side side : sector) {
      hole_.push_back({mesh_.origins[Next(side)], mesh_.twins[Next(side)]});
    }
    const VertexIndex end = mesh_.origins[Previous(sector.back())];
    if (end != hole_[0].vertex) hole_.push_back({end, border_twin});

    size_t used = 0;
    while (hole_.size() > 3) {
      const Vertex& a = mesh_.vertices[hole_[0].vertex];
      const Vertex& c = mesh_.vertices[hole_[2].vertex];
      if (Turn(a, mesh_.vertices[hole_[1].vertex], c) > 0 && Turn(a, c, centre) >= 0) {
        ClipEar(sector[used++] / 3);
      } else {
        hole_.push_back(hole_.front());
        hole_.pop_front();
      }
    }
    const TriangleIndex last = sector[used++] / 3;
    mesh_.Set(last, {hole_[0].vertex, hole_[1].vertex, hole_[2].vertex},
              {hole_[0].twin, hole_[1].twin, hole_[2].twin});
    CheckLater(last);
    for (const Side side : sector.subspan(used)) removed_[side / 3] = true;
    return mesh_.leaving[end];
  }

  // Cuts off the hole's second corner, and steps back by one, where a new ear may have formed.
  void ClipEar(TriangleIndex triangle) {
    mesh_.Set(triangle, {hole_[0].vertex, hole_[1].vertex, hole_[2].vertex},
              {hole_[0].twin, hole_[1].twin, kNoSide});
    CheckLater(triangle);
    hole_[1] = {hole_[0].vertex, 3 * triangle + 2};
    hole_[0] = hole_.back();
    hole_.pop_back();
  }

  std::vector<Triangle> WithNeighbours() const {
    std::vector<Triangle> kept;
    std::vector<TriangleIndex> numbers(triangles_.size());
    for (TriangleIndex t = 0; t < triangles_.size(); ++t) {
      numbers[t] = static_cast<TriangleIndex>(kept.size());
      if (!removed_[t]) kept.push_back(triangles_[t]);
    }
    for (Side side = 0; side < mesh_.origins.size(); ++side) {
      if (removed_[side / 3]) continue;
      Triangle& triangle = kept[numbers[side / 3]];
      const Side twin = mesh_.twins[side];
      triangle.vertices[side % 3] = mesh_.origins[side];
      triangle.neighbours[side % 3] = twin == kNoSide ? kNoTriangle : numbers[twin / 3];
    }
    return kept;
  }

  Surface InHilbertOrder() const {
    std::vector<TriangleIndex> kept;
    std::vector<Box> boxes;
    for (TriangleIndex t = 0; t < triangles_.size(); ++t) {
      if (removed_[t]) continue;
      kept.push_back(t);
      boxes.push_back(BoxOf(mesh_.From(3 * t), mesh_.To(3 * t), mesh_.Apex(3 * t)));
    }
    Surface result;
    result.triangles.reserve(kept.size());
    std::vector<VertexIndex> numbers(mesh_.vertices.size(), kNoVertex);
    for (const uint32_t i : HilbertOrder(boxes)) {
      Triangle& triangle = result.triangles.emplace_back(triangles_[kept[i]]);
      for (Side corner = 0; corner < 3; ++corner) {
        const VertexIndex vertex = mesh_.origins[3 * kept[i] + corner];
        if (numbers[vertex] == kNoVertex) {
          numbers[vertex] = static_cast<VertexIndex>(result.vertices.size());
          result.vertices.push_back(mesh_.vertices[vertex]);
        }
        triangle.vertices[corner] = numbers[vertex];
      }
    }
    return result;
  }

  std::vector<Triangle> triangles_;  // For their costs and gates; `mesh_` has their vertices.
  HalfEdges mesh_;
  std::vector<bool> removed_;    // By triangle.
  std::vector<Side> unchecked_;  // Sides that may not be Delaunay.
  std::vector<Side> fan_;
  std::deque<HoleCorner> hole_;
};

}  // namespace

Surface Simplify(Surface surface) {
  HalfEdges mesh = Connect(std::move(surface.vertices), surface.triangles);
  return Simplifier(std::move(mesh), std::move(surface.triangles)).RemoveNeedlessVertices();
}

std::vector<Triangle> WithoutInnerVertices(const Mesh& mesh) {
  const std::span<const Triangle> triangles = mesh.triangles();
  HalfEdges flat = {.leaving = std::vector(mesh.vertices().size(), kNoSide)};
  for (const Vertex& vertex : mesh.vertices()) flat.vertices.push_back({vertex.x, vertex.y});
  for (TriangleIndex t = 0; t < triangles.size(); ++t) {
    std::array twins = {kNoSide, kNoSide, kNoSide};
    for (size_t side = 0; side < 3; ++side) {
      const TriangleIndex other = triangles[t].neighbours[side];
      if (other > t) continue;  // It is none, or is joined when its turn comes.
      const auto& corners = triangles[other].vertices;
      const auto* start = std::ranges::find(corners, triangles[t].vertices[(side + 1) % 3]);
      twins[side] = 3 * other + static_cast<Side>(start - corners.begin());
    }
    flat.Set(t, triangles[t].vertices, twins);
  }
  return Simplifier(std::move(flat), {triangles.begin(), triangles.end()}).RemoveInnerVertices();
}

}  // namespace belfry::ground
