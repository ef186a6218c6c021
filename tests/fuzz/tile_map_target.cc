#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "fuzz/inputs.h"
#include "fuzz/level_files.h"
#include "fuzz/properties.h"
#include "fuzz/target.h"
#include "levels/grid.h"
#include "levels/read_tile_maps.h"

namespace belfry::fuzz {
namespace {

using levels::Cell;
using levels::Shape;
using levels::TileMap;

constexpr size_t kCheckedCells = 200;  // Of a layer. A few bytes can unpack to millions.

void CheckShape(const Shape& shape) {
  Require(shape.points.size() >= (shape.is_closed() ? 3 : 1), "a shape has enough points");
  for (const levels::Vec point : shape.points) {
    Require(std::isfinite(point.x) && std::isfinite(point.y), "coordinates are finite");
  }
}

void CheckTile(const TileMap& map, levels::TileRef ref, const levels::Transform& placement) {
  const auto picture = PictureOf(*map.tilesets[ref.tileset], ref.id);
  Require(!picture || (picture->x >= 0 && picture->y >= 0), "a tile is not before its picture");
  if (const levels::Tile* tile = FindTile(map, ref)) {
    for (const levels::Collision& collision : tile->collisions) {
      CheckShape(Transformed(collision.shape, placement));
    }
  }
}

void CheckLayer(const TileMap& map, const levels::Layer& layer, const LevelFiles& files) {
  files.CheckPosition(layer.where);
  const auto place = [](const Cell& cell) { return std::pair(cell.row, cell.column); };
  Require(std::ranges::is_sorted(layer.cells, {}, place), "cells are sorted");
  for (size_t at = 0; at < std::min(layer.cells.size(), kCheckedCells); ++at) {
    const Cell& cell = layer.cells[at];
    Require(cell.tile.tileset < map.tilesets.size(), "a cell's tileset exists");
    CheckShape(CellShape(map.grid, layer, cell.column, cell.row));
    CheckTile(map, cell.tile, PlaceTile(map, layer, cell));
  }
  for (const levels::Object& object : layer.objects) {
    files.CheckPosition(object.where);
    CheckShape(object.shape);
    if (object.missing) files.CheckError(*object.missing);
    if (!object.tile) continue;
    Require(object.tile->tileset < map.tilesets.size(), "an object's tileset exists");
    CheckTile(map, *object.tile, object.placement);
  }
}

bool FeedTileMap(std::string_view bytes) {
  const LevelFiles files(bytes);
  levels::MemoryFiles memory(files.texts);
  const levels::Result<std::vector<TileMap>> maps = ReadTileMaps(files.first, memory);
  if (!maps.ok()) {
    files.CheckError(maps.error());
    return false;
  }
  Require(!maps->empty(), "there is a map or else an error");
  for (const TileMap& map : *maps) {
    for (const auto& tileset : map.tilesets) {
      if (tileset->missing) files.CheckError(*tileset->missing);
    }
    for (const levels::Layer& layer : map.layers) CheckLayer(map, layer, files);
  }
  return true;
}

Inputs TileMapSeeds() {
  Inputs seeds = FilesIn("tests/fuzz/seeds/tile_map");
  const std::string folder = "tests/maps/yard/";
  std::string& yard = seeds[folder];
  for (const char* part : {".tmx", ".tsx", ".tx"}) {
    for (const auto& [name, text] : FilesIn(folder, part)) {
      yard += LevelFile(name.substr(folder.size()), text);
    }
  }
  return seeds;
}

}  // namespace

const Target kTileMap = {FeedTileMap, TileMapSeeds};

}  // namespace belfry::fuzz
