#include "bench/routes/detour_map.h"

#include <recastnavigation/DetourNavMeshBuilder.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <tuple>

#include "bench/metrics.h"
#include "ground/build.h"
#include "ground/geometry.h"
#include "ground/mesh.h"

namespace belfry::bench {
namespace {

// Detour's x and z are the grid's columns and rows, in metres, which makes its polygons clockwise.
constexpr int32_t kCellMm = kTileMm / 4;
constexpr size_t kMostVertices = DT_VERTS_PER_POLYGON;
constexpr uint16_t kNoIndex = 0xffff;
constexpr int kLongestPath = 4096;

using Polygon = std::vector<ground::VertexIndex>;

ground::Mesh Triangulate(const TileGrid& grid, int32_t radius_mm) {
  const auto square = [](int column, int row, int tiles) {
    const int32_t x = column * kTileMm;
    const int32_t y = -row * kTileMm;
    const int32_t side = tiles * kTileMm;
    return ground::Outline{{x, y}, {x + side, y}, {x + side, y - side}, {x, y - side}};
  };
  ground::FlatMap map = {.floor = {square(0, 0, grid.side)}};
  for (int i = 0; i < grid.side * grid.side; ++i) {
    if (grid.blocked[i] != 0) map.walls.push_back(square(i % grid.side, i / grid.side, 1));
  }
  return ground::BuildMesh(map, {.agent_radius_mm = radius_mm}).value();
}

// The union of two polygons that share a side from `a`'s vertex `start` to `b`'s vertex `end`.
Polygon Joined(Polygon a, Polygon b, ground::VertexIndex start, ground::VertexIndex end) {
  std::ranges::rotate(a, std::ranges::find(a, end));
  std::ranges::rotate(b, std::ranges::find(b, start));
  a.insert(a.end(), b.begin() + 1, b.end() - 1);
  return a;
}

bool IsConvex(const Polygon& polygon, const ground::Mesh& mesh) {
  const auto at = [&](size_t i) { return mesh.vertices()[polygon[i % polygon.size()]]; };
  for (size_t i = 0; i < polygon.size(); ++i) {
    if (ground::Turn(at(i), at(i + 1), at(i + 2)) < 0) return false;
  }
  return true;
}

// Removes the longest sides first.
std::vector<Polygon> MergeTriangles(const ground::Mesh& mesh) {
  std::vector<Polygon> polygons;
  std::vector<std::tuple<int64_t, size_t, size_t>> sides;  // Squared length, triangle, side.
  for (const ground::Triangle& triangle : mesh.triangles()) {
    for (size_t i = 0; i < 3; ++i) {
      const ground::Vertex& from = mesh.vertices()[triangle.vertices[i]];
      const ground::Vertex& to = mesh.vertices()[triangle.vertices[(i + 1) % 3]];
      if (triangle.neighbours[i] >= polygons.size()) continue;
      sides.emplace_back(ground::Dot(from, to, to), polygons.size(), i);
    }
    polygons.emplace_back(triangle.vertices.begin(), triangle.vertices.end());
  }
  std::ranges::sort(sides, std::greater());

  std::vector<size_t> merged_into(polygons.size());
  std::iota(merged_into.begin(), merged_into.end(), 0);
  const auto owner = [&](size_t triangle) {
    while (merged_into[triangle] != triangle) triangle = merged_into[triangle];
    return triangle;
  };
  for (const auto& [length, index, side] : sides) {
    const ground::Triangle& triangle = mesh.triangles()[index];
    const size_t a = owner(index);
    const size_t b = owner(triangle.neighbours[side]);
    Polygon both = Joined(polygons[a], polygons[b], triangle.vertices[side],
                          triangle.vertices[(side + 1) % 3]);
    if (both.size() > kMostVertices || !IsConvex(both, mesh)) continue;
    polygons[a] = std::move(both);
    polygons[b].clear();
    merged_into[b] = a;
  }
  std::erase(polygons, Polygon());
  return polygons;
}

// For each polygon, its vertices and then its neighbours.
std::vector<uint16_t> InRecastLayout(const std::vector<Polygon>& polygons) {
  std::vector<uint16_t> layout(2 * kMostVertices * polygons.size(), kNoIndex);
  std::map<std::pair<ground::VertexIndex, ground::VertexIndex>, size_t> slots;
  for (size_t p = 0; p < polygons.size(); ++p) {
    for (size_t i = 0; i < polygons[p].size(); ++i) {
      const size_t slot = 2 * kMostVertices * p + i;
      layout[slot] = polygons[p][i];
      slots[{polygons[p][i], polygons[p][(i + 1) % polygons[p].size()]}] = slot;
    }
  }
  for (const auto& [side, slot] : slots) {
    const auto twin = slots.find({side.second, side.first});
    if (twin != slots.end()) layout[slot + kMostVertices] = twin->second / (2 * kMostVertices);
  }
  return layout;
}

}  // namespace

DetourMap::DetourMap(const TileGrid& grid, int32_t radius_mm) : grid_(grid) {
  const ground::Mesh triangles = Triangulate(grid, radius_mm);
  std::vector<uint16_t> vertices;
  for (const ground::Vertex& vertex : triangles.vertices()) {
    for (const int32_t mm : {vertex.x, 0, -vertex.y}) vertices.push_back(mm / kCellMm);
  }
  const std::vector<Polygon> polygons = MergeTriangles(triangles);
  Check(polygons.size() < DT_EXT_LINK && triangles.vertices().size() < kNoIndex,
        grid.name + " is too large for one tile of Detour's");
  const std::vector<uint16_t> layout = InRecastLayout(polygons);
  const std::vector<uint16_t> flags(polygons.size(), 1);
  const std::vector<uint8_t> areas(polygons.size(), 0);
  const auto side = static_cast<float>(grid.side);
  dtNavMeshCreateParams params = {.verts = vertices.data(),
                                  .vertCount = static_cast<int>(triangles.vertices().size()),
                                  .polys = layout.data(),
                                  .polyFlags = flags.data(),
                                  .polyAreas = areas.data(),
                                  .polyCount = static_cast<int>(polygons.size()),
                                  .nvp = kMostVertices,
                                  .bmax = {side, 1, side},
                                  .cs = float{kCellMm} / kTileMm,
                                  .ch = 1,
                                  .buildBvTree = true};
  unsigned char* data = nullptr;
  int size = 0;
  Check(dtCreateNavMeshData(&params, &data, &size) &&
            dtStatusSucceed(mesh_.init(data, size, DT_TILE_FREE_DATA)) &&
            dtStatusSucceed(query_.init(&mesh_, params.polyCount + 4)),
        "Detour refuses the mesh of " + grid.name);
}

DetourMap::End DetourMap::Locate(Tile tile) const {
  End end = {
      .position = {static_cast<float>(tile.column) + 0.5F, 0, static_cast<float>(tile.row) + 0.5F}};
  constexpr std::array kReach = {0.1F, 1.0F, 0.1F};
  query_.findNearestPoly(end.position.data(), kReach.data(), &filter_, &end.polygon, nullptr);
  Check(end.polygon != 0, "Detour has no polygon at an open tile");
  return end;
}

TimedRoutes DetourMap::FindRoutes(std::span<const std::pair<Tile, Tile>> walks) const {
  std::vector<std::pair<End, End>> ends;
  for (const auto& [from, to] : walks) ends.emplace_back(Locate(from), Locate(to));
  std::vector<dtPolyRef> path(kLongestPath);
  std::vector<float> corners(size_t{3} * kLongestPath);
  TimedRoutes result;
  bool complete = true;

  const double before = CpuSeconds();
  for (const auto& [from, to] : ends) {
    int polygons = 0;
    int count = 0;
    complete &= query_.findPath(from.polygon, to.polygon, from.position.data(), to.position.data(),
                                &filter_, path.data(), &polygons, kLongestPath) == DT_SUCCESS;
    query_.findStraightPath(from.position.data(), to.position.data(), path.data(), polygons,
                            corners.data(), nullptr, nullptr, &count, kLongestPath);
    const float* corner = corners.data();
    for (Point& point : result.routes.emplace_back(count)) {
      point = {static_cast<int32_t>(corner[0] * kTileMm),
               static_cast<int32_t>(corner[2] * -kTileMm)};
      corner += 3;
    }
  }
  result.seconds = CpuSeconds() - before;

  Check(complete, "Detour has left a route incomplete");
  for (const auto& route : result.routes) Check(grid_.IsClear(route), "Detour has crossed a wall");
  return result;
}

}  // namespace belfry::bench
