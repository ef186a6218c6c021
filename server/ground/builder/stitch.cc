#include "ground/builder/stitch.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "ground/box_tree.h"
#include "ground/build.h"
#include "ground/builder/input_limits.h"
#include "ground/geometry.h"
#include "ground/half_edges.h"

namespace belfry::ground {
namespace {

// A side that has no neighbour.
struct OpenSide {
  Side side = 0;
  VertexIndex from = 0;
  VertexIndex to = 0;
};

// A vertex at which a side is to be split.
struct Junction {
  Side side = 0;
  int64_t along = 0;
  VertexIndex vertex = 0;

  auto operator<=>(const Junction&) const = default;
};

class Stitcher {
 public:
  Stitcher(Surface& surface, int32_t gap_mm)
      : vertices_(surface.vertices),
        triangles_(surface.triangles),
        gap_mm_(gap_mm),
        work_(vertices_.size()) {}

  absl::Status Run() {
    Weld(FirstOfEqualVertices());
    Weld(FirstOfNearVertices());
    const std::vector<Junction> junctions = FindJunctions();
    if (work_.exceeded()) return WorkLimit::Error();
    SplitSides(junctions);
    return absl::OkStatus();
  }

 private:
  bool HasArea(const std::array<VertexIndex, 3>& corners) const {
    return Turn(vertices_[corners[0]], vertices_[corners[1]], vertices_[corners[2]]) > 0;
  }

  bool AreNear(const Vertex& a, const Vertex& b) const {
    return Dot(a, b, b) <= int64_t{gap_mm_} * gap_mm_ && std::abs(a.z - b.z) <= kMaxStepMm;
  }

  void Weld(const std::vector<VertexIndex>& replacements) {
    absl::flat_hash_set<std::array<VertexIndex, 3>> seen;
    for (Triangle& triangle : triangles_) {
      for (VertexIndex& vertex : triangle.vertices) vertex = replacements[vertex];
      std::ranges::rotate(triangle.vertices, std::ranges::min_element(triangle.vertices));
    }
    std::erase_if(triangles_, [&](const Triangle& triangle) {
      return !HasArea(triangle.vertices) || !seen.insert(triangle.vertices).second;
    });
  }

  std::vector<VertexIndex> FirstOfEqualVertices() const {
    absl::flat_hash_map<std::tuple<int32_t, int32_t, int32_t>, VertexIndex> seen;
    std::vector<VertexIndex> firsts;
    firsts.reserve(vertices_.size());
    for (const auto& [x, y, z] : vertices_) {
      firsts.push_back(seen.try_emplace({x, y, z}, firsts.size()).first->second);
    }
    return firsts;
  }

  std::vector<OpenSide> OpenSides() const {
    const std::vector<Side> twins = Connect(vertices_, triangles_).twins;
    std::vector<OpenSide> open;
    for (Side side = 0; side < twins.size(); ++side) {
      if (twins[side] != kNoSide) continue;
      const auto& corners = triangles_[side / 3].vertices;
      open.push_back({side, corners[side % 3], corners[Next(side) % 3]});
    }
    return open;
  }

  // Only the vertices of open sides move, so fine detail within the ground is kept.
  std::vector<VertexIndex> FirstOfNearVertices() {
    const std::vector<OpenSide> open = OpenSides();
    std::vector<Box> boxes;
    boxes.reserve(open.size());
    for (const OpenSide& side : open) boxes.push_back(BoxOf(vertices_[side.from]));
    const BoxTree tree(boxes);

    std::vector<VertexIndex> firsts(vertices_.size());
    std::iota(firsts.begin(), firsts.end(), 0);
    std::vector<bool> settled(vertices_.size());
    for (size_t i = 0; i < open.size() && !work_.exceeded(); ++i) {
      const VertexIndex first = open[i].from;
      if (settled[first]) continue;
      tree.Search(boxes[i].Grown(gap_mm_), [&](uint32_t other) {
        work_.Spend();
        const VertexIndex vertex = open[other].from;
        if (settled[vertex] || !AreNear(vertices_[first], vertices_[vertex])) return;
        settled[vertex] = true;
        firsts[vertex] = first;
      });
    }
    return firsts;
  }

  // Whether a vertex is beside a side, and not at or beyond one of its ends.
  bool IsBeside(VertexIndex vertex, const OpenSide& side) const {
    const Vertex& from = vertices_[side.from];
    const Vertex& to = vertices_[side.to];
    const int64_t part = Dot(from, to, vertices_[vertex]);
    const int64_t whole = Dot(from, to, to);
    return part > 0 && part < whole &&
           AreNear(Interpolate(from, to, part, whole), vertices_[vertex]);
  }

  // Whether two sides run against each other for some length.
  bool RunTogether(const OpenSide& a, const OpenSide& b) const {
    const Vertex& from = vertices_[a.from];
    const Vertex& to = vertices_[a.to];
    return Dot(from, to, vertices_[b.to]) < Dot(from, to, vertices_[b.from]) &&
           (a.from == b.to || IsBeside(a.from, b) || IsBeside(b.to, a)) &&
           (a.to == b.from || IsBeside(a.to, b) || IsBeside(b.from, a));
  }

  std::vector<Junction> FindJunctions() {
    const std::vector<OpenSide> open = OpenSides();
    std::vector<Box> boxes;
    boxes.reserve(open.size());
    for (const OpenSide& side : open) {
      boxes.push_back(BoxOf(vertices_[side.from], vertices_[side.to]));
    }
    const BoxTree tree(boxes);

    std::vector<Junction> junctions;
    for (const OpenSide& side : open) {
      if (work_.exceeded()) break;
      const Vertex& from = vertices_[side.from];
      const Vertex& to = vertices_[side.to];
      tree.SearchAlong(from, to, gap_mm_, [&](uint32_t other) {
        work_.Spend();
        if (!RunTogether(side, open[other])) return;
        for (const VertexIndex end : {open[other].from, open[other].to}) {
          if (!IsBeside(end, side)) continue;
          junctions.push_back({side.side, Dot(from, to, vertices_[end]), end});
        }
      });
    }
    std::ranges::sort(junctions);
    return junctions;
  }

  // Splits each side from its start, so that the rest of it stays where it was. The side before it
  // moves to a new triangle at the first split, which `homes` follows.
  void SplitSides(std::span<const Junction> junctions) {
    absl::flat_hash_map<Side, Side> homes;
    const auto home_of = [&](Side side) { return homes.try_emplace(side, side).first->second; };
    for (const Junction& junction : junctions) {
      const Side side = home_of(junction.side);
      Triangle head = triangles_[side / 3];
      Triangle rest = head;
      head.vertices[Next(side) % 3] = junction.vertex;
      rest.vertices[side % 3] = junction.vertex;
      if (!HasArea(head.vertices) || !HasArea(rest.vertices)) continue;
      if (const Side before = Previous(junction.side); home_of(before) == Previous(side)) {
        homes[before] = static_cast<Side>(3 * triangles_.size()) + before % 3;
      }
      triangles_[side / 3] = rest;
      triangles_.push_back(head);
    }
  }

  const std::vector<Vertex>& vertices_;
  std::vector<Triangle>& triangles_;
  const int32_t gap_mm_;
  WorkLimit work_;
};

}  // namespace

absl::Status Stitch(Surface& surface, int32_t gap_mm) { return Stitcher(surface, gap_mm).Run(); }

}  // namespace belfry::ground
