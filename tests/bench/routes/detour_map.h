#pragma once

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "belfry/types.h"
#include "bench/routes/tile_grid.h"

namespace belfry::bench {

// The routes that a search found, with their ends, and the CPU that it took.
struct TimedRoutes {
  std::vector<std::vector<Point>> routes;
  double seconds = 0;
};

// Detour on the exact outline of a grid: Delaunay triangles, merged as Recast merges its own into
// convex polygons of up to six vertices. It has a search node for every polygon.
class DetourMap {
 public:
  // The radius is a whole number of quarter tiles.
  DetourMap(const TileGrid& grid, int32_t radius_mm);

  // Times findPath and findStraightPath alone, and not the search for the polygons at the ends.
  // Every route must be complete, and clear of the walls.
  TimedRoutes FindRoutes(std::span<const std::pair<Tile, Tile>> walks) const;

 private:
  struct End {
    dtPolyRef polygon = 0;
    std::array<float, 3> position{};
  };

  End Locate(Tile tile) const;

  const TileGrid& grid_;
  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
};

}  // namespace belfry::bench
