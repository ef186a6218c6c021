#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <utility>

#include "ground/geometry.h"
#include "ground/mesh.h"

namespace belfry::ground {
namespace {

// One call of Mesh::Trace.
class Tracer {
 public:
  Tracer(const Mesh& mesh, const Position& from, const Point& to,
         absl::FunctionRef<bool(const Triangle&, const Point&)> enter)
      : mesh_(mesh), from_(from.point), to_(to), enter_(enter), at_(from) {}

  std::optional<Position> Run() {
    while (true) {
      const Triangle& triangle = mesh_.triangles()[at_.triangle];
      const std::array corners = {CornerAt(triangle, 0), CornerAt(triangle, 1),
                                  CornerAt(triangle, 2)};
      const auto& [a, b, c] = corners;
      const Offsets offsets = {Turn(from_, to_, a), Turn(from_, to_, b), Turn(from_, to_, c)};
      if (const TriangleIndex better = BetterAlongside(triangle, offsets); better != kNoTriangle) {
        if (!Enter(better)) return std::nullopt;
      } else if (Contains(a, b, c, to_)) {
        MoveTo({to_.x, to_.y, HeightAt(a, b, c, {to_.x, to_.y})});
        return at_;
      } else if (!Leave(triangle, offsets)) {
        return std::nullopt;
      }
    }
  }

 private:
  using Offsets = std::array<int64_t, 3>;  // By corner: positive on the left of the line.
  using Path = absl::InlinedVector<TriangleIndex, 8>;

  const Vertex& CornerAt(const Triangle& triangle, size_t corner) const {
    return mesh_.vertices()[triangle.vertices[corner % 3]];
  }

  // The lower, the better to walk on.
  std::pair<size_t, Cost> Rank(TriangleIndex index) const {
    const Triangle& triangle = mesh_.triangles()[index];
    return {mesh_.gate_sets()[triangle.gates].size(), triangle.cost};
  }

  void MoveTo(const Vertex& vertex) { at_.point = {vertex.x, vertex.y, vertex.z, from_.space}; }

  bool Enter(TriangleIndex triangle) {
    at_.triangle = triangle;
    return triangle != kNoTriangle && enter_(mesh_.triangles()[triangle], at_.point);
  }

  // The neighbour across the side that the line runs along, if there is one and it is better.
  TriangleIndex BetterAlongside(const Triangle& triangle, const Offsets& offsets) const {
    if (std::ranges::count(offsets, 0) != 2) return kNoTriangle;
    const size_t side = offsets[0] != 0 ? 1 : (offsets[1] != 0 ? 2 : 0);
    const TriangleIndex other = triangle.neighbours[side];
    return other != kNoTriangle && Rank(other) < Rank(at_.triangle) ? other : kNoTriangle;
  }

  bool Leave(const Triangle& triangle, const Offsets& offsets) {
    for (size_t side = 0; side < 3; ++side) {
      const int64_t right = offsets[side];
      const int64_t left = offsets[(side + 1) % 3];
      if (right >= 0 || left <= 0) continue;
      MoveTo(Interpolate(CornerAt(triangle, side), CornerAt(triangle, side + 1), -right,
                         left - right));
      return Enter(triangle.neighbours[side]);
    }
    // It crosses no side, so it leaves by the farthest corner that is on it.
    const size_t corner = std::ranges::max({0, 1, 2}, {}, [&](size_t i) {
      return std::pair(offsets[i] == 0, Dot(from_, to_, CornerAt(triangle, i)));
    });
    MoveTo(CornerAt(triangle, corner));
    return PassVertex(triangle.vertices[corner]);
  }

  // Enters each triangle on the better way round, so that nobody slips through a gate at a point.
  bool PassVertex(VertexIndex vertex) {
    const Path left = WayRound(vertex, /*clockwise=*/false);
    const Path right = WayRound(vertex, /*clockwise=*/true);
    if (left.empty() && right.empty()) return false;
    const bool go_left = right.empty() || (!left.empty() && MostGates(left) <= MostGates(right));
    return std::ranges::all_of(go_left ? left : right, [&](TriangleIndex t) { return Enter(t); });
  }

  size_t MostGates(const Path& path) const {
    size_t most = 0;
    for (const TriangleIndex triangle : path) most = std::max(most, Rank(triangle).first);
    return most;
  }

  // The triangles round a vertex, up to the one in which the line goes on. Empty if a wall is
  // first.
  Path WayRound(VertexIndex vertex, bool clockwise) const {
    Path path;
    const Vertex& centre = mesh_.vertices()[vertex];
    for (TriangleIndex index = at_.triangle;;) {
      const Triangle& triangle = mesh_.triangles()[index];
      const size_t i = std::ranges::find(triangle.vertices, vertex) - triangle.vertices.begin();
      if (Turn(centre, CornerAt(triangle, i + 1), to_) >= 0 &&
          Turn(centre, CornerAt(triangle, i + 2), to_) <= 0) {
        return path;
      }
      index = triangle.neighbours[clockwise ? i : (i + 2) % 3];
      if (index == kNoTriangle || index == at_.triangle) return {};
      path.push_back(index);
    }
  }

  const Mesh& mesh_;
  const Point from_;
  const Point to_;
  absl::FunctionRef<bool(const Triangle&, const Point&)> enter_;
  Position at_;  // Where the line entered the present triangle, rounded.
};

}  // namespace

std::optional<Position> Mesh::Trace(
    const Position& from, const Point& to,
    absl::FunctionRef<bool(const Triangle&, const Point&)> enter) const {
  return Tracer(*this, from, to, enter).Run();
}

}  // namespace belfry::ground
