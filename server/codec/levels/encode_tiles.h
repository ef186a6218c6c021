#pragma once

#include "belfry/v1/level.pb.h"
#include "belfry/v1/tile_map.pb.h"
#include "codec/levels/index_page.h"
#include "codec/levels/picture_table.h"
#include "content/model/world.h"

namespace belfry::codec {

// Sets the fields of an encoded level that are about tiles, and widens its bounds to its maps.
void AddTileMaps(const content::Level& level, v1::Level& out);

// The length of the list that GetTiles pages: the cells, objects and images of the visible layers.
size_t CountTiles(const content::Level& level);

v1::GetTilesResponse EncodeTiles(const content::World& world, const content::Level& level,
                                 const PictureTable& pictures, const IndexPage& page);

}  // namespace belfry::codec
