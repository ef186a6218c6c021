#include "ground/builder/triangulation.h"

#include <deque>
#include <utility>

#include "ground/builder/input_limits.h"
#include "ground/geometry.h"

namespace belfry::ground {
namespace {

class Triangulator {
 public:
  explicit Triangulator(const Arrangement& arrangement)
      : arrangement_(arrangement), work_(4 * arrangement.points.size()) {}

  absl::StatusOr<Triangulation> Run() && {
    StartWithBox();
    InsertPoints();
    for (const auto& segment : arrangement_.segments) {
      if (work_.exceeded()) break;
      InsertSegment(segment.from, segment.to);
    }
    if (work_.exceeded()) return WorkLimit::Error();
    std::vector<Side> sides;
    sides.reserve(arrangement_.segments.size());
    for (const auto& segment : arrangement_.segments) {
      sides.push_back(FindSide(segment.from, segment.to));
    }
    return Triangulation{std::move(mesh_), std::move(sides)};
  }

 private:
  using Ends = std::pair<VertexIndex, VertexIndex>;

  void StartWithBox() {
    for (const Corner& point : arrangement_.points) mesh_.vertices.push_back({point.x, point.y});
    const Box box = BoxAround(arrangement_.points).Grown(1);
    const auto first = static_cast<VertexIndex>(mesh_.vertices.size());
    mesh_.vertices.push_back({box.min_x, box.min_y});
    mesh_.vertices.push_back({box.max_x, box.min_y});
    mesh_.vertices.push_back({box.max_x, box.max_y});
    mesh_.vertices.push_back({box.min_x, box.max_y});
    mesh_.leaving.assign(mesh_.vertices.size(), kNoSide);
    mesh_.origins.reserve(6 * mesh_.vertices.size());
    mesh_.twins.reserve(6 * mesh_.vertices.size());
    mesh_.Set(0, {first, first + 1, first + 2}, {kNoSide, kNoSide, kNoSide});
    mesh_.Set(1, {first, first + 2, first + 3}, {2, kNoSide, kNoSide});
  }

  // In rounds from sparse to dense, each in Hilbert order, which keeps both walks and flips few.
  void InsertPoints() {
    Side near = 0;
    for (size_t stride = size_t{1} << 21; stride > 0; stride /= 8) {
      for (size_t i = 0; i < arrangement_.points.size() && !work_.exceeded(); i += stride) {
        if (mesh_.leaving[i] != kNoSide) continue;
        InsertPoint(static_cast<VertexIndex>(i), WalkTo(mesh_.vertices[i], near));
        near = mesh_.leaving[i];
      }
    }
  }

  TriangleIndex WalkTo(const Vertex& point, Side side) {
    for (int sides_passed = 0; sides_passed < 3;) {
      if (Turn(mesh_.From(side), mesh_.To(side), point) < 0) {
        side = mesh_.twins[side];
        sides_passed = 0;
        work_.Spend();
      }
      side = Next(side);
      ++sides_passed;
    }
    return side / 3;
  }

  // A point on a side makes a triangle with no area, which the first flips remove.
  void InsertPoint(VertexIndex point, TriangleIndex triangle) {
    const Side ab = 3 * triangle;
    const auto bc = static_cast<Side>(mesh_.origins.size());
    const Side ca = bc + 3;
    const VertexIndex a = mesh_.origins[ab];
    const VertexIndex b = mesh_.origins[ab + 1];
    const VertexIndex c = mesh_.origins[ab + 2];
    const std::array outer = {mesh_.twins[ab], mesh_.twins[ab + 1], mesh_.twins[ab + 2]};
    mesh_.Set(ab / 3, {a, b, point}, {outer[0], kNoSide, kNoSide});
    mesh_.Set(bc / 3, {b, c, point}, {outer[1], kNoSide, ab + 1});
    mesh_.Set(ca / 3, {c, a, point}, {outer[2], ab + 2, bc + 1});

    facing_point_ = {ab, bc, ca};
    while (!facing_point_.empty()) {
      const Side side = facing_point_.back();
      facing_point_.pop_back();
      const Side twin = mesh_.twins[side];
      if (twin == kNoSide || mesh_.IsDelaunay(side)) continue;
      mesh_.Flip(side);
      work_.Spend();
      facing_point_.push_back(side / 3 * 3);
      facing_point_.push_back(twin / 3 * 3 + 2);
    }
  }

  Side RotateOrRestart(Side side) const {
    const Side next = mesh_.Rotate(side);
    return next == kNoSide ? mesh_.FirstOfFan(side) : next;
  }

  // An inner side that exists. Looks from both ends, since one may have very many sides.
  Side FindSide(VertexIndex from, VertexIndex to) const {
    for (Side out = mesh_.leaving[from], back = mesh_.leaving[to];;) {
      if (mesh_.origins[Next(out)] == to) return out;
      if (mesh_.origins[Next(back)] == from) return mesh_.twins[back];
      out = RotateOrRestart(out);
      back = RotateOrRestart(back);
    }
  }

  void ListCrossedSides(VertexIndex from, VertexIndex to) {
    const Vertex& a = mesh_.vertices[from];
    const Vertex& b = mesh_.vertices[to];
    Side side = mesh_.leaving[from];
    while (Turn(a, mesh_.To(side), b) < 0 || Turn(a, mesh_.Apex(side), b) >= 0) {
      side = mesh_.Rotate(side);
      work_.Spend();
    }
    if (mesh_.origins[Next(side)] == to) return;
    for (side = Next(side);;) {
      crossed_.emplace_back(mesh_.origins[side], mesh_.origins[Next(side)]);
      const Side twin = mesh_.twins[side];
      if (mesh_.origins[Previous(twin)] == to) return;
      side = Turn(a, b, mesh_.Apex(twin)) > 0 ? Next(twin) : Previous(twin);
    }
  }

  // Sloan's method. No segment crosses another, so it never flips one that is in place.
  void InsertSegment(VertexIndex from, VertexIndex to) {
    const Vertex& a = mesh_.vertices[from];
    const Vertex& b = mesh_.vertices[to];
    ListCrossedSides(from, to);
    for (; !crossed_.empty() && !work_.exceeded(); crossed_.pop_front()) {
      work_.Spend();
      const Ends ends = crossed_.front();
      const Side side = FindSide(ends.first, ends.second);
      const VertexIndex apex = mesh_.origins[Previous(side)];
      const VertexIndex other_apex = mesh_.origins[Previous(mesh_.twins[side])];
      const Vertex& c = mesh_.vertices[apex];
      const Vertex& d = mesh_.vertices[other_apex];
      if (Turn(mesh_.From(side), d, c) <= 0 || Turn(mesh_.To(side), c, d) <= 0) {
        crossed_.push_back(ends);  // The two triangles are not convex yet.
        continue;
      }
      mesh_.Flip(side);
      if (Int128{Turn(a, b, c)} * Turn(a, b, d) < 0) crossed_.emplace_back(apex, other_apex);
    }
  }

  const Arrangement& arrangement_;
  WorkLimit work_;
  HalfEdges mesh_;
  std::vector<Side> facing_point_;  // Sides to check after a point is inserted.
  std::deque<Ends> crossed_;        // Sides that cross the segment being inserted.
};

}  // namespace

absl::StatusOr<Triangulation> Triangulate(const Arrangement& arrangement) {
  return Triangulator(arrangement).Run();
}

}  // namespace belfry::ground
