#include "content/level/link/describe.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/distance.h"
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

FarPointHints::FarPointHints(const Level& level)
    : level_(level), extent_(ground::BoxAround(level.mesh->vertices())) {}

std::string FarPointHints::For(const Point& point) const {
  const auto nearest = level_.mesh->Nearest(point, std::numeric_limits<int64_t>::max(),
                                            [](const ground::Triangle& /*one*/) { return true; });
  if (!nearest) return "; the level has no ground at all";
  const Point& at = nearest->point;
  return absl::StrFormat("; the nearest ground is %d mm away, at (%d, %d, %d) mm%s",
                         base::Distance(point, at), at.x, at.y, at.z, LikelyCause(point, at));
}

std::string FarPointHints::LikelyCause(const Point& point, const Point& nearest) const {
  const bool is_mesh = level_.maps.empty();
  if (is_mesh && point.z != 0 && level_.mesh->Locate({point.x, -point.z, point.y})) {
    return absl::StrFormat(
        "; if it was copied from a mesh with y up, write its (x, y, z) as (x, -z, y), which is "
        "(%d, %d, %d) mm",
        point.x, -point.z, point.y);
  }
  if (base::Distance(point, nearest) < 2 * std::abs(int64_t{point.z} - nearest.z)) {
    return point.z == 0 ? "; give it the z of its floor" : "; check its z, which is its height";
  }
  if (point.x >= extent_.min_x && point.x <= extent_.max_x && point.y >= extent_.min_y &&
      point.y <= extent_.max_y) {
    return "";
  }
  return absl::StrFormat(
      "; the ground spans (%d, %d) to (%d, %d) mm, so check the point's unit and the sign of its "
      R"(y, and the level's %s and "origin_mm")",
      extent_.min_x, extent_.min_y, extent_.max_x, extent_.max_y,
      is_mesh ? R"("unit_mm", "up")" : R"("tile_mm")");
}

}  // namespace belfry::content
