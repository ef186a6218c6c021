#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "content/level/select/map_query.h"
#include "content/level/select/selector.h"
#include "levels/plane.h"
#include "levels/tile_map.h"

// The parts of a map's plane that tiles and objects stand for.
namespace belfry::content {

// Of all that the selectors pick. Square cells that are side by side are merged into rectangles.
std::vector<levels::Shape> ShapesOf(const MapQuery& query, const Selectors& selectors);

// The same for one selector. It takes their corners from `corners_left`, and gives no shapes once
// that is below 0.
std::vector<levels::Shape> ShapesOf(const MapQuery& query, const Selector& selector,
                                    int64_t& corners_left);

// A rectangle for each segment of a polyline, which reaches half a tile beyond it on all sides.
std::vector<levels::Shape> StripAlong(const levels::Shape& polyline);

// Whether the item's centre is in any of the shapes.
bool IsUnder(const levels::TileMap& map, const MapItem& item,
             const std::vector<levels::Shape>& covers);

levels::Vec CentreOfItem(const levels::TileMap& map, const MapItem& item);

// The row and column of each tile or value of `layer` whose centre is in `shape`. A point, a line
// or a shape too small for that takes the cell that its own centre is in.
std::vector<std::pair<int32_t, int32_t>> CellsUnder(const levels::TileMap& map,
                                                    const levels::Layer& layer,
                                                    const levels::Shape& shape);

}  // namespace belfry::content
