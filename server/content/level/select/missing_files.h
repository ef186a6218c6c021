#pragma once

#include "content/level/select/selector.h"
#include "levels/tile_map.h"

namespace belfry::content {

// A missing tileset or template that could change what the selector picks in the map, or the shape
// or the properties of what it picks. Null if there is none. Unless `with_cells`, the selector is
// used for objects only.
const levels::Error* MissingFileFor(const levels::TileMap& map, const Selector& selector,
                                    bool with_cells);

}  // namespace belfry::content
