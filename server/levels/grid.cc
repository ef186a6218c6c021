#include "levels/grid.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace belfry::levels {
namespace {

Vec PixelsOfCell(const Grid& grid) {
  return {static_cast<double>(grid.tile_width), static_cast<double>(grid.tile_height)};
}

// The corners of a staggered cell in the picture. A diamond is a hexagon with two sides of 0.
std::vector<Vec> StaggeredCorners(const Grid& grid, int32_t column, int32_t row) {
  // Worked out for staggered rows, and transposed for staggered columns.
  int32_t width = grid.tile_width;
  int32_t height = grid.tile_height;
  if (grid.staggers_columns) {
    std::swap(width, height);
    std::swap(column, row);
  }
  // Tiled keeps to whole pixels.
  const double half = width >> 1;
  const double slope = (height - grid.hex_side) >> 1;
  const double step = slope + grid.hex_side;
  const bool is_shifted = (row % 2 == 0) == grid.staggers_even;
  const Vec top = {column * 2.0 * half + (is_shifted ? 2 * half : half), row * step};

  std::vector<Vec> corners = {{0, 0},        {half, slope}, {half, step}, {0, step + slope},
                              {-half, step}, {-half, slope}};
  corners.erase(std::ranges::unique(corners).begin(), corners.end());
  for (Vec& corner : corners) {
    corner = corner + top;
    if (grid.staggers_columns) std::swap(corner.x, corner.y);
  }
  return corners;
}

// The top left corner of the box around a cell, in the picture.
Vec CornerOfCell(const Grid& grid, int32_t column, int32_t row) {
  const Transform to_pixels = Transform::Scale(PixelsOfCell(grid));
  const Vec cell = {static_cast<double>(column), static_cast<double>(row)};
  if (grid.orientation == Orientation::kOrthogonal) return to_pixels(cell);
  if (grid.is_square()) return to_pixels(Vec{cell.x - cell.y - 1, cell.x + cell.y} * 0.5);
  const std::vector<Vec> corners = StaggeredCorners(grid, column, row);
  return {std::ranges::min(corners, {}, &Vec::x).x, std::ranges::min(corners, {}, &Vec::y).y};
}

// The flips and turns of a tile about its centre.
Transform Flips(const Grid& grid, uint8_t flips) {
  const Transform mirror = Transform::Scale(
      {(flips & TileRef::kFlipX) != 0 ? -1.0 : 1.0, (flips & TileRef::kFlipY) != 0 ? -1.0 : 1.0});
  const bool is_diagonal = (flips & TileRef::kFlipDiagonal) != 0;
  if (grid.orientation == Orientation::kHexagonal) {
    return mirror.Then(Rotation((is_diagonal ? 60 : 0) + (flips & TileRef::kTurn120) * 120));
  }
  return is_diagonal ? Transform{{0, 1}, {1, 0}}.Then(mirror) : mirror;
}

}  // namespace

Transform PictureToPlane(const Grid& grid) {
  const Vec scale = {1.0 / grid.tile_width, 1.0 / grid.tile_height};
  if (grid.orientation != Orientation::kIsometric) return Transform::Scale(scale);
  return {{scale.x, -scale.x}, {scale.y, scale.y}};
}

Transform ObjectsToPicture(const Grid& grid) {
  if (grid.orientation != Orientation::kIsometric) return {};
  const double across = 0.5 * grid.tile_width / grid.tile_height;
  return {{across, 0.5}, {-across, 0.5}};
}

Shape CellShape(const Grid& grid, int32_t column, int32_t row) {
  if (!grid.is_square()) {
    return Transformed({Shape::Kind::kPolygon, StaggeredCorners(grid, column, row)},
                       PictureToPlane(grid));
  }
  return Transformed(BoxShape(Shape::Kind::kRectangle, {1, 1}),
                     Transform::Move({static_cast<double>(column), static_cast<double>(row)}));
}

Shape CellShape(const Grid& grid, const Layer& layer, int32_t column, int32_t row) {
  return Transformed(
      CellShape(grid, column, row),
      Transform::Scale({layer.cell_size, layer.cell_size}).Then(Transform::Move(layer.offset)));
}

Transform PlaceTile(const TileMap& map, const Layer& layer, const Cell& cell) {
  const Vec cell_pixels = PixelsOfCell(map.grid);
  const Vec size =
      map.tilesets[cell.tile.tileset]->scales_to_grid ? cell_pixels : SizeOfTile(map, cell.tile);
  Vec corner = CornerOfCell(map.grid, cell.column, cell.row) * layer.cell_size;
  // Tiled stands a tile on the bottom of its cell, and LDtk hangs it from the top.
  if (!map.place) corner.y += cell_pixels.y - size.y;
  return FitTile(map, cell.tile, size)
      .Then(Transform::Move(corner))
      .Then(PictureToPlane(map.grid))
      .Then(Transform::Move(layer.offset));
}

Transform FitTile(const TileMap& map, TileRef tile, Vec size) {
  const Tileset& tileset = *map.tilesets[tile.tileset];
  const Vec own_size = SizeOfTile(map, tile);
  Vec scale = {size.x / own_size.x, size.y / own_size.y};
  if (tileset.keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);

  Vec centre = size * 0.5;
  if ((tile.flips & TileRef::kFlipDiagonal) != 0 &&
      map.grid.orientation != Orientation::kHexagonal) {
    centre = {size.y / 2, size.y - size.x / 2};  // It lies on its side, in the bottom left corner.
  }
  return Transform::Move(own_size * -0.5)
      .Then(Transform::Scale(scale))
      .Then(Flips(map.grid, tile.flips))
      .Then(Transform::Move(centre + Transform::Scale(scale)(tileset.offset)));
}

Vec SizeOfTile(const TileMap& map, TileRef tile) {
  const Tileset& tileset = *map.tilesets[tile.tileset];
  const Tile* own = tileset.sheet ? nullptr : FindTile(map, tile);
  const bool has_own_size = own != nullptr && own->picture && own->picture->width > 0;
  const int32_t width = has_own_size ? own->picture->width : tileset.tile_width;
  const int32_t height = has_own_size ? own->picture->height : tileset.tile_height;
  if (width == 0 || height == 0) return PixelsOfCell(map.grid);
  return {static_cast<double>(width), static_cast<double>(height)};
}

}  // namespace belfry::levels
