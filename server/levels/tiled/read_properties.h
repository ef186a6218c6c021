#pragma once

#include <string>

#include "levels/tile_map.h"
#include "levels/tree/tree.h"

namespace belfry::levels::tiled {

// The custom properties of a map, layer, tileset, tile or object, sorted by name.
Properties ReadProperties(const Node& owner);

// Properties as JSON had them before Tiled 1.2: an object of values by name.
Properties ReadPropertyObject(const Node& values);

// Adds those of `inherited` that `own` lacks. Both are sorted by name, and `own` stays so.
void Inherit(Properties& own, const Properties& inherited);

// The class of a tile or an object, which is its "type" in every version but 1.9.
std::string ReadClass(const Node& owner);

}  // namespace belfry::levels::tiled
