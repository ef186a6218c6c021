#pragma once

#include <optional>

#include "levels/tile_map.h"
#include "levels/tiled/object_draft.h"
#include "levels/tree/budget.h"
#include "levels/tree/tree.h"

namespace belfry::levels::tiled {

// A tileset that is within a map, or is the root of its own file.
Tileset ReadTileset(const Node& node, ObjectReader& objects, Budget& budget);

// The picture of a tileset, a tile or an image layer.
std::optional<Picture> ReadImage(const Node& owner);

}  // namespace belfry::levels::tiled
