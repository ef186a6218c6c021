#include "levels/tile_map.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace belfry::levels {

const Property* FindProperty(const Properties& properties, std::string_view name) {
  const auto found = std::ranges::find_if(properties, [&](const Property& property) {
    return absl::EqualsIgnoreCase(property.name, {name.data(), name.size()});
  });
  return found == properties.end() ? nullptr : &*found;
}

const Tile* FindTile(const TileMap& map, TileRef tile) {
  const std::map<uint32_t, Tile>& tiles = map.tilesets[tile.tileset]->tiles;
  const auto found = tiles.find(tile.id);
  return found == tiles.end() ? nullptr : &found->second;
}

std::optional<Picture> PictureOf(const Tileset& tileset, uint32_t id) {
  if (!tileset.sheet) {
    const auto found = tileset.tiles.find(id);
    return found == tileset.tiles.end() ? std::nullopt : found->second.picture;
  }
  if (tileset.columns == 0) return std::nullopt;
  const int64_t column = id % tileset.columns;
  const int64_t row = id / tileset.columns;
  const int64_t x = tileset.margin + column * (tileset.tile_width + tileset.spacing);
  const int64_t y = tileset.margin + row * (tileset.tile_height + tileset.spacing);
  if (std::max(x, y) > std::numeric_limits<int32_t>::max()) return std::nullopt;
  return Picture{tileset.sheet->file, static_cast<int32_t>(x), static_cast<int32_t>(y),
                 tileset.tile_width, tileset.tile_height};
}

std::span<const Cell> CellsAt(const Layer& layer, int32_t column, int32_t row) {
  return std::ranges::equal_range(layer.cells, std::pair(row, column), {}, [](const Cell& cell) {
    return std::pair(cell.row, cell.column);
  });
}

}  // namespace belfry::levels
