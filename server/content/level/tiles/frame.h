#pragma once

#include <cstdint>
#include <vector>

#include "content/model/world.h"
#include "levels/plane.h"
#include "levels/tile_map.h"

namespace belfry::content {

// From the plane of a tile map, which is in tiles with y down, to millimetres. What lies beyond
// base::kMaxCoordinate is moved to that limit.
struct Frame {
  Point origin;
  int32_t tile_mm = 1000;
  levels::Grid grid;

  Point PointAt(levels::Vec plane) const;
  std::vector<Corner> CornersOf(const levels::Shape& shape) const;

  // `tile` is a column and a row, which may have fractions.
  Point CentreOfTile(levels::Vec tile) const;

  // The rectangle around two tiles.
  std::vector<Corner> Around(levels::Vec one, levels::Vec other) const;
};

}  // namespace belfry::content
