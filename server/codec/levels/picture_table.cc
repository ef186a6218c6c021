#include "codec/levels/picture_table.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/sorted_set.h"
#include "levels/tile_map.h"

namespace belfry::codec {
namespace {

struct PictureFiles {
  void Add(const std::optional<levels::Picture>& picture) {
    if (picture) files.push_back(picture->file);
  }

  void Add(const levels::TileMap& map) {
    for (const levels::Layer& layer : map.layers) {
      Add(layer.image);
      for (const levels::Object& object : layer.objects) {
        if (!object.tile) Add(object.picture);
      }
    }
    for (const auto& tileset : map.tilesets) {
      if (!tilesets.insert(tileset.get()).second) continue;  // Maps share them.
      Add(tileset->sheet);
      for (const auto& [id, tile] : tileset->tiles) Add(tile.picture);
    }
  }

  std::vector<std::string> files;
  absl::flat_hash_set<const levels::Tileset*> tilesets;
};

}  // namespace

PictureTable::PictureTable(const content::World& world) {
  PictureFiles found;
  for (const content::Level& level : world.levels) {
    for (const content::PlacedMap& placed : level.maps) found.Add(*placed.map);
  }
  files_ = base::SortedSet(std::move(found.files));
}

uint32_t PictureTable::NumberOf(const std::string& file) const {
  return std::ranges::lower_bound(files_, file) - files_.begin();
}

}  // namespace belfry::codec
