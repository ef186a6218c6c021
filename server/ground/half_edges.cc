#include "ground/half_edges.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "ground/geometry.h"

namespace belfry::ground {
namespace {

// Pairs sides that all have the same vertex as their lower-numbered end.
void PairSidesAtVertex(std::span<Side> sides, HalfEdges& mesh) {
  const auto far_end = [&](Side side) {
    return std::max(mesh.origins[side], mesh.origins[Next(side)]);
  };
  std::ranges::sort(sides, {},
                    [&](Side side) { return std::tuple(far_end(side), -mesh.Apex(side).z, side); });
  for (size_t first = 0, end = 0; first < sides.size(); first = end) {
    while (end < sides.size() && far_end(sides[end]) == far_end(sides[first])) ++end;
    const auto group = sides.subspan(first, end - first);
    const auto twin = std::ranges::find(group, mesh.origins[Next(group[0])],
                                        [&](Side side) { return mesh.origins[side]; });
    if (twin == group.end()) continue;
    mesh.twins[group[0]] = *twin;
    mesh.twins[*twin] = group[0];
  }
}

void PairSides(HalfEdges& mesh) {
  const auto near_end = [&](Side side) {
    return std::min(mesh.origins[side], mesh.origins[Next(side)]);
  };
  // A counting sort by that end.
  std::vector<uint32_t> starts(mesh.vertices.size() + 1);
  for (Side side = 0; side < mesh.origins.size(); ++side) ++starts[near_end(side)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Side> sides(mesh.origins.size());
  for (Side side = 0; side < sides.size(); ++side) sides[--starts[near_end(side)]] = side;

  mesh.twins.assign(sides.size(), kNoSide);
  for (size_t v = 0; v < mesh.vertices.size(); ++v) {
    PairSidesAtVertex(std::span(sides).subspan(starts[v], starts[v + 1] - starts[v]), mesh);
  }
}

void SplitFans(HalfEdges& mesh) {
  mesh.leaving.assign(mesh.vertices.size(), kNoSide);
  std::vector<bool> seen(mesh.origins.size());
  for (Side start = 0; start < mesh.origins.size(); ++start) {
    if (seen[start]) continue;
    VertexIndex vertex = mesh.origins[start];
    if (mesh.leaving[vertex] != kNoSide) {
      vertex = static_cast<VertexIndex>(mesh.vertices.size());
      mesh.vertices.push_back(mesh.From(start));
      mesh.leaving.emplace_back();
    }
    mesh.leaving[vertex] = mesh.FirstOfFan(start);
    for (Side side = mesh.leaving[vertex]; side != kNoSide && !seen[side];
         side = mesh.Rotate(side)) {
      seen[side] = true;
      mesh.origins[side] = vertex;
    }
  }
}

}  // namespace

Side HalfEdges::FirstOfFan(Side side) const {
  const Side start = side;
  while (twins[side] != kNoSide && Next(twins[side]) != start) side = Next(twins[side]);
  return side;
}

void HalfEdges::Set(TriangleIndex triangle, const std::array<VertexIndex, 3>& corners,
                    const std::array<Side, 3>& their_twins) {
  const Side first = 3 * triangle;
  if (first == origins.size()) {
    origins.resize(first + 3);
    twins.resize(first + 3);
  }
  for (Side i = 0; i < 3; ++i) {
    origins[first + i] = corners[i];
    leaving[corners[i]] = first + i;
    twins[first + i] = their_twins[i];
    if (their_twins[i] != kNoSide) twins[their_twins[i]] = first + i;
  }
}

void HalfEdges::Flip(Side side) {
  const Side twin = twins[side];
  const VertexIndex a = origins[side];
  const VertexIndex b = origins[twin];
  const VertexIndex c = origins[Previous(side)];
  const VertexIndex d = origins[Previous(twin)];
  const std::array first = {twins[Next(twin)], kNoSide, twins[Previous(side)]};
  const std::array second = {twins[Next(side)], side / 3 * 3 + 1, twins[Previous(twin)]};
  Set(side / 3, {a, d, c}, first);
  Set(twin / 3, {b, c, d}, second);
}

bool HalfEdges::IsDelaunay(Side side) const {
  const Vertex& a = From(side);
  const Vertex& b = To(side);
  const Vertex& c = Apex(side);
  const Vertex& d = Apex(twins[side]);
  return Int128{Dot(d, a, a)} * Turn(d, b, c) + Int128{Dot(d, b, b)} * Turn(d, c, a) +
             Int128{Dot(d, c, c)} * Turn(d, a, b) <=
         0;
}

HalfEdges Connect(std::vector<Vertex> vertices, std::span<const Triangle> triangles) {
  HalfEdges mesh = {.vertices = std::move(vertices)};
  mesh.origins.reserve(3 * triangles.size());
  for (const Triangle& triangle : triangles) {
    for (const VertexIndex vertex : triangle.vertices) mesh.origins.push_back(vertex);
  }
  PairSides(mesh);
  SplitFans(mesh);
  return mesh;
}

}  // namespace belfry::ground
