#include "levels/tiled/tileset_table.h"

#include <absl/strings/str_cat.h>

#include <iterator>
#include <string>
#include <utility>

#include "levels/tile_limits.h"
#include "levels/tiled/read_tileset.h"

namespace belfry::levels::tiled {

void TilesetTable::Add(const Node& entry) {
  const uint32_t first_gid = entry.Integer("firstgid", 1, kIdBits);
  by_first_gid_[first_gid] = Load(entry);
}

TileRef TilesetTable::Find(uint32_t gid, const Node& user) {
  const uint32_t id = gid & kIdBits;
  if (by_first_gid_.empty() || id < by_first_gid_.begin()->first) {
    // A generated map may have a layer of walls and no tileset at all.
    Error error = {user.where(),
                   absl::StrCat("the tile ", id, " is in none of the map's tilesets")};
    by_first_gid_[1] =
        Append(std::make_shared<Tileset>(Tileset{.missing = std::move(error)}), user);
  }
  const auto [first_gid, tileset] = *std::prev(by_first_gid_.upper_bound(id));
  return RefOf(gid, first_gid, tileset);
}

TileRef TilesetTable::FindInTemplate(uint32_t gid, const Node& entry) {
  const auto [found, is_new] = by_template_.try_emplace(&entry.tree());
  auto& [first_gid, tileset] = found->second;
  if (is_new) {
    first_gid = entry.Integer("firstgid", 1, static_cast<int32_t>(gid & kIdBits));
    tileset = Load(entry);
  }
  return RefOf(gid, first_gid, tileset);
}

uint16_t TilesetTable::Load(const Node& entry) {
  const std::string source = entry.Text("source");
  if (source.empty()) {
    return Append(std::make_shared<Tileset>(ReadTileset(entry, objects_, budget_)), entry);
  }
  const std::filesystem::path path = ResolvePath(entry.tree().path(), source);
  const auto [found, is_new] = by_path_.try_emplace(path);
  if (is_new) found->second = Append(ReadFile(path, entry), entry);
  return found->second;
}

std::shared_ptr<const Tileset> TilesetTable::ReadFile(const std::filesystem::path& path,
                                                      const Node& entry) {
  if (const auto cached = cache_.find(path); cached != cache_.end()) return cached->second;
  const Result<std::unique_ptr<Tree>> tree =
      ParseReferenced(path, "tileset", entry, files_, budget_);
  if (!tree.ok()) {
    return std::make_shared<Tileset>(Tileset{.name = path.stem(), .missing = tree.error()});
  }
  const Node root = (*tree)->root();
  if (root.Find("source")) root.Refuse("a tileset's file cannot itself name another as its source");
  if (root.is_xml() ? root.key() != "tileset" : root.Find("layers") || !root.Find("tilewidth")) {
    entry.Refuse("the file that this names as a tileset is no tileset");
  }
  return cache_[path] = std::make_shared<Tileset>(ReadTileset(root, objects_, budget_));
}

uint16_t TilesetTable::Append(std::shared_ptr<const Tileset> tileset, const Node& entry) {
  if (map_.tilesets.size() == kMaxTilesets) {
    entry.Refuse("this map is over the limit of ", kMaxTilesets, " tilesets");
  }
  map_.tilesets.push_back(std::move(tileset));
  return map_.tilesets.size() - 1;
}

TileRef TilesetTable::RefOf(uint32_t gid, uint32_t first_gid, uint16_t tileset) const {
  auto flips = static_cast<uint8_t>(gid >> 28);
  if (map_.grid.orientation != Orientation::kHexagonal) flips &= ~TileRef::kTurn120;
  return {.id = (gid & kIdBits) - first_gid, .tileset = tileset, .flips = flips};
}

}  // namespace belfry::levels::tiled
