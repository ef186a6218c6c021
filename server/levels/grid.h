#pragma once

#include <cstdint>

#include "levels/plane.h"
#include "levels/tile_map.h"

// From cells and pixels to the plane, which tile_map.h defines.
namespace belfry::levels {

// From the pixels of the editor's picture. The top corner of an isometric map is at (0, 0).
Transform PictureToPlane(const Grid& grid);

// From the pixels in which Tiled stores objects. They are the picture's, unless it is isometric.
Transform ObjectsToPicture(const Grid& grid);

// A cell of the map's own grid: a square, a diamond or a hexagon.
Shape CellShape(const Grid& grid, int32_t column, int32_t row);

// A cell of a layer, which may have an offset and a grid of its own.
Shape CellShape(const Grid& grid, const Layer& layer, int32_t column, int32_t row);

// From the pixels of a cell's tile, and so from its collision shapes, to the plane. It includes the
// flips, the offsets of the tileset and the layer, and the overhang of a tile larger than its cell.
Transform PlaceTile(const TileMap& map, const Layer& layer, const Cell& cell);

// From the pixels of a tile to those of a box of `size` whose top left corner is (0, 0).
Transform FitTile(const TileMap& map, TileRef tile, Vec size);

// In pixels. It is a cell's, if the tileset does not say.
Vec SizeOfTile(const TileMap& map, TileRef tile);

}  // namespace belfry::levels
