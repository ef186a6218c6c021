#pragma once

#include "levels/files.h"
#include "levels/read_tile_maps.h"
#include "levels/tile_map.h"
#include "levels/tree/tree.h"

namespace belfry::levels::tiled {

// Reads the root of a map of Tiled, in XML or JSON. Throws Refusal.
TileMap ReadMap(const Node& root, Files& files, TilesetCache& cache);

}  // namespace belfry::levels::tiled
