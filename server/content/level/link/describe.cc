#include "content/level/link/describe.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>

#include "base/spelling.h"
#include "levels/tile_map.h"

namespace belfry::content {
namespace {

std::pair<int64_t, int64_t> TileAt(const PlacedMap& placed, const Point& point) {
  return {std::llround(std::floor(1.0 * (point.x - placed.origin.x) / placed.tile_width_mm)),
          std::llround(std::floor(1.0 * (placed.origin.y - point.y) / placed.tile_height_mm))};
}

}  // namespace

std::string DescribePosition(const Level& level, const Point& point) {
  if (level.maps.empty() || !level.maps.front().map->grid.is_square()) {
    return absl::StrFormat("(%d, %d, %d) mm in %s", point.x, point.y, point.z, level.file);
  }
  auto placed = std::ranges::find_if(level.maps, [&](const PlacedMap& one) {
    const auto [column, row] = TileAt(one, point);
    const levels::CellBox& box = one.map->bounds;
    return column >= box.column && column < box.column + box.columns && row >= box.row &&
           row < box.row + box.rows;
  });
  if (placed == level.maps.end()) placed = level.maps.begin();
  const auto [column, row] = TileAt(*placed, point);
  const std::string part = placed->map->place ? base::Quoted(placed->map->name) + " in " : "";
  return absl::StrFormat("tile (%d, %d) of %s%s", column, row, part, level.file);
}

std::vector<int64_t> IslandAreas(const ground::Mesh& mesh) {
  std::vector<int64_t> areas(mesh.island_count());
  const auto vertices = mesh.vertices();
  for (const ground::Triangle& triangle : mesh.triangles()) {
    const auto [a, b, c] = triangle.vertices;
    // Storeys could add up to more than fits.
    int64_t& area = areas[triangle.island];
    area =
        std::min(area + ground::Turn(vertices[a], vertices[b], vertices[c]) / 2, int64_t{1} << 62);
  }
  return areas;
}

}  // namespace belfry::content
