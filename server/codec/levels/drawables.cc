#include "codec/levels/drawables.h"

#include <utility>

#include "levels/grid.h"

namespace belfry::codec {
namespace {

// An IntGrid's values are drawn only if the layer has no tiles for them.
size_t CountCells(const levels::Layer& layer) {
  return layer.cells.empty() ? layer.values.size() : layer.cells.size();
}

Drawable DrawableOfCell(const levels::TileMap& map, const levels::Layer& layer, size_t item) {
  if (layer.cells.empty()) {
    const auto [column, row, value] = layer.values[item];
    const levels::Vec corner =
        levels::Vec{1.0 * column, 1.0 * row} * layer.cell_size + layer.offset;
    return {.id = static_cast<uint32_t>(value),
            .to_plane = {{layer.cell_size, 0}, {0, layer.cell_size}, corner}};
  }
  const levels::Cell& cell = layer.cells[item];
  return {.tileset = map.tilesets[cell.tile.tileset].get(),
          .id = cell.tile.id,
          .to_plane = levels::PlaceTile(map, layer, cell)};
}

std::optional<Drawable> DrawableOfObject(const levels::TileMap& map, const levels::Object& object) {
  if (!object.visible || !object.picture) return std::nullopt;
  if (!object.tile)
    return Drawable{.picture = &*object.picture, .object = &object, .to_plane = object.placement};
  return Drawable{.tileset = map.tilesets[object.tile->tileset].get(),
                  .id = object.tile->id,
                  .object = &object,
                  .to_plane = object.placement};
}

}  // namespace

std::vector<PlacedLayer> VisibleLayersOf(const content::Level& level) {
  std::vector<PlacedLayer> layers;
  size_t first = 0;
  for (const content::PlacedMap& placed : level.maps) {
    for (const levels::Layer& layer : placed.map->layers) {
      if (!layer.visible) continue;
      const size_t end = first + CountCells(layer) + layer.objects.size() + (layer.image ? 1 : 0);
      layers.push_back({&placed, &layer, std::exchange(first, end), end});
    }
  }
  return layers;
}

std::optional<Drawable> DrawableAt(const PlacedLayer& where, size_t index) {
  const levels::TileMap& map = *where.placed->map;
  const levels::Layer& layer = *where.layer;
  const size_t item = index - where.first;
  const size_t cells = CountCells(layer);
  if (item < cells) return DrawableOfCell(map, layer, item);
  if (item - cells < layer.objects.size())
    return DrawableOfObject(map, layer.objects[item - cells]);
  if (!layer.image) return std::nullopt;
  levels::Transform to_plane = levels::PictureToPlane(map.grid);
  to_plane.origin = layer.offset;
  return Drawable{.picture = &*layer.image, .to_plane = to_plane};
}

levels::Transform PlaneToSpace(const content::PlacedMap& placed) {
  return {{1.0 * placed.tile_width_mm, 0},
          {0, -1.0 * placed.tile_height_mm},
          {1.0 * placed.origin.x, 1.0 * placed.origin.y}};
}

}  // namespace belfry::codec
