#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <utility>

#include "bench/documents.h"
#include "bench/routes/detour_map.h"
#include "bench/routes/tile_grid.h"

namespace belfry::bench {

std::string MarkerOn(Tile tile);

// Adds that marker for each tile at which a walk begins or ends.
void AddMarkers(std::span<const std::pair<Tile, Tile>> walks, Documents& documents);

// Loads a world with those markers, and times a new router on each walk, its points included. Every
// route must be clear of the grid's walls.
TimedRoutes FindRoutesInWorld(const std::filesystem::path& folder, const TileGrid& grid,
                              std::span<const std::pair<Tile, Tile>> walks);

}  // namespace belfry::bench
