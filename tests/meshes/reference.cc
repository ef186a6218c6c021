#include "meshes/reference.h"

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "support/seeded_random.h"

namespace belfry::test {
namespace {

// Metres with y up.
constexpr float kCell = 0.1F;
constexpr float kLayer = 0.025F;
constexpr float kReach = 100;
constexpr int kRadiusCells = 3;
constexpr int kHeightLayers = 76;
constexpr int kStepLayers = 14;
constexpr int kMaxPath = 4096;

struct Soup {
  std::vector<float> vertices;
  std::vector<int> triangles;
  float low[3] = {};
  float high[3] = {};

  explicit Soup(std::span<const levels::Facet> facets) : triangles(3 * facets.size()) {
    for (const levels::Facet& facet : facets) {
      for (const auto [x, y, z] : facet.corners) {
        for (const int32_t mm : {x, z, -y}) vertices.push_back(static_cast<float>(mm / 1000.0));
      }
    }
    std::iota(triangles.begin(), triangles.end(), 0);
    rcCalcBounds(vertices.data(), size(), low, high);
    for (const int axis : {0, 2}) {
      const float middle = (low[axis] + high[axis]) / 2;
      low[axis] = std::max(low[axis], middle - kReach);
      high[axis] = std::min(high[axis], middle + kReach);
    }
  }

  int size() const { return static_cast<int>(triangles.size()); }
};

void BakeAsUsual(const Soup& soup, rcPolyMesh& mesh, rcPolyMeshDetail& detail) {
  rcContext context;
  rcHeightfield solid;
  int width = 0;
  int depth = 0;
  rcCalcGridSize(soup.low, soup.high, kCell, &width, &depth);
  rcCreateHeightfield(&context, solid, width, depth, soup.low, soup.high, kCell, kLayer);
  std::vector<unsigned char> areas(soup.size() / 3);
  rcMarkWalkableTriangles(&context, 45, soup.vertices.data(), soup.size(), soup.triangles.data(),
                          soup.size() / 3, areas.data());
  rcRasterizeTriangles(&context, soup.vertices.data(), areas.data(), soup.size() / 3, solid);
  rcFilterLowHangingWalkableObstacles(&context, kStepLayers, solid);
  rcFilterLedgeSpans(&context, kHeightLayers, kStepLayers, solid);
  rcFilterWalkableLowHeightSpans(&context, kHeightLayers, solid);
  rcCompactHeightfield field;
  rcContourSet contours;
  if (!rcBuildCompactHeightfield(&context, kHeightLayers, kStepLayers, solid, field) ||
      !rcErodeWalkableArea(&context, kRadiusCells, field) ||
      !rcBuildDistanceField(&context, field) || !rcBuildRegions(&context, field, 0, 64, 400) ||
      !rcBuildContours(&context, field, 1.3F, 40, contours) ||
      !rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, mesh) ||
      !rcBuildPolyMeshDetail(&context, mesh, field, 0.6F, 0.1F, detail)) {
    throw std::runtime_error("Recast cannot bake this mesh");
  }
}

void BuildDetourMesh(const Soup& soup, dtNavMesh& navmesh) {
  rcPolyMesh mesh;
  const std::unique_ptr<rcPolyMeshDetail, void (*)(rcPolyMeshDetail*)> detail(
      rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
  BakeAsUsual(soup, mesh, *detail);
  std::fill_n(mesh.flags, mesh.npolys, 1);
  dtNavMeshCreateParams input = {.verts = mesh.verts,
                                 .vertCount = mesh.nverts,
                                 .polys = mesh.polys,
                                 .polyFlags = mesh.flags,
                                 .polyAreas = mesh.areas,
                                 .polyCount = mesh.npolys,
                                 .nvp = mesh.nvp,
                                 .detailMeshes = detail->meshes,
                                 .detailVerts = detail->verts,
                                 .detailVertsCount = detail->nverts,
                                 .detailTris = detail->tris,
                                 .detailTriCount = detail->ntris,
                                 .cs = kCell,
                                 .ch = kLayer};
  rcVcopy(input.bmin, mesh.bmin);
  rcVcopy(input.bmax, mesh.bmax);
  unsigned char* data = nullptr;
  int size = 0;
  if (!dtCreateNavMeshData(&input, &data, &size) ||
      dtStatusFailed(navmesh.init(data, size, DT_TILE_FREE_DATA))) {
    throw std::runtime_error("Detour cannot load this mesh");
  }
}

base::Point ToPoint(const float* at) {
  const auto mm = [](float metres) { return static_cast<int32_t>(std::lround(metres * 1000.0)); };
  return {mm(at[0]), -mm(at[2]), mm(at[1])};
}

float NextFraction() {
  static SeededRandom random(1);
  return static_cast<float>(random.Below(1 << 20)) / (1 << 20);
}

}  // namespace

std::vector<KnownWalk> WalksOfDetour(std::span<const levels::Facet> facets, size_t count) {
  dtNavMesh navmesh;
  BuildDetourMesh(Soup(facets), navmesh);
  dtNavMeshQuery query;
  query.init(&navmesh, 65'535);
  const dtQueryFilter filter;
  std::vector<dtPolyRef> path(kMaxPath);
  std::vector<std::array<float, 3>> corners(kMaxPath);
  std::vector<KnownWalk> walks;
  for (size_t tries = 0; walks.size() < count && tries < 100 * count; ++tries) {
    dtPolyRef ends[2] = {};
    float at[2][3] = {};
    for (const int end : {0, 1}) query.findRandomPoint(&filter, NextFraction, &ends[end], at[end]);
    int size = 0;
    query.findPath(ends[0], ends[1], at[0], at[1], &filter, path.data(), &size, kMaxPath);
    if (size == 0 || path[size - 1] != ends[1]) continue;
    query.findStraightPath(at[0], at[1], path.data(), size, corners[0].data(), nullptr, nullptr,
                           &size, kMaxPath);
    KnownWalk& walk = walks.emplace_back(KnownWalk{ToPoint(at[0]), ToPoint(at[1])});
    for (int i = 1; i < size; ++i) {
      walk.length_mm +=
          1000 * std::hypot(corners[i][0] - corners[i - 1][0], corners[i][2] - corners[i - 1][2]);
    }
  }
  return walks;
}

std::vector<KnownWalk> WalksOnNavmesh(std::span<const levels::Facet> facets, size_t count) {
  std::vector<size_t> parents(facets.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](size_t face) {
    while (parents[face] != face) face = parents[face] = parents[parents[face]];
    return face;
  };
  using Key = std::array<int32_t, 3>;
  std::map<std::pair<Key, Key>, size_t> sides;
  for (size_t face = 0; face < facets.size(); ++face) {
    for (size_t i = 0; i < 3; ++i) {
      const ground::Vertex a = facets[face].corners[i];
      const ground::Vertex b = facets[face].corners[(i + 1) % 3];
      const size_t other =
          sides.emplace(std::minmax(Key{a.x, a.y, a.z}, Key{b.x, b.y, b.z}), face).first->second;
      parents[root(face)] = root(other);
    }
  }
  const auto centre = [&](size_t face) {
    const auto& [a, b, c] = facets[face].corners;
    return base::Point{(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3};
  };
  SeededRandom random(1);
  std::vector<KnownWalk> walks;
  while (walks.size() < count) {
    const size_t from = random.Below(std::ssize(facets));
    const size_t to = random.Below(std::ssize(facets));
    if (root(from) == root(to)) walks.push_back({centre(from), centre(to)});
  }
  return walks;
}

}  // namespace belfry::test
