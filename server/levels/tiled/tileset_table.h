#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <utility>

#include "levels/files.h"
#include "levels/read_tile_maps.h"
#include "levels/tile_map.h"
#include "levels/tiled/object_draft.h"
#include "levels/tree/budget.h"
#include "levels/tree/tree.h"

namespace belfry::levels::tiled {

// Fills the tilesets of one map, and finds the tile that a global id stands for.
class TilesetTable {
 public:
  TilesetTable(TileMap& map, Files& files, TilesetCache& cache, ObjectReader& objects,
               Budget& budget)
      : map_(map), files_(files), cache_(cache), objects_(objects), budget_(budget) {}

  // An entry of the map's list of tilesets.
  void Add(const Node& entry);

  // The tile of a `gid` that IsTile, in the map. `user` is the layer or the object that has it.
  TileRef Find(uint32_t gid, const Node& user);

  // The same for the `gid` of a template, whose one tileset is `entry`.
  TileRef FindInTemplate(uint32_t gid, const Node& entry);

  static bool IsTile(uint32_t gid) { return (gid & kIdBits) != 0; }

 private:
  static constexpr uint32_t kIdBits = 0x0FFF'FFFF;

  uint16_t Load(const Node& entry);
  std::shared_ptr<const Tileset> ReadFile(const std::filesystem::path& path, const Node& entry);
  uint16_t Append(std::shared_ptr<const Tileset> tileset, const Node& entry);
  TileRef RefOf(uint32_t gid, uint32_t first_gid, uint16_t tileset) const;

  TileMap& map_;
  Files& files_;
  TilesetCache& cache_;
  ObjectReader& objects_;
  Budget& budget_;
  // These give indices into the map's tilesets.
  std::map<uint32_t, uint16_t> by_first_gid_;
  std::map<std::filesystem::path, uint16_t> by_path_;
  std::map<const Tree*, std::pair<uint32_t, uint16_t>> by_template_;  // With its first gid.
};

}  // namespace belfry::levels::tiled
