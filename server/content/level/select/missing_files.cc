#include "content/level/select/missing_files.h"

#include <algorithm>
#include <string>

#include "content/level/select/map_query.h"

namespace belfry::content {
namespace {

// `asks` is whether more matters than the tile's collision shapes.
const levels::Error* MissingFileOfTile(const levels::TileMap& map, levels::TileRef tile,
                                       const Selector& selector, bool asks) {
  const levels::Tileset& tileset = *map.tilesets[tile.tileset];
  if (!tileset.missing || !(asks || selector.collision_shapes)) return nullptr;
  // One that has tiles was read, and lacks only the template of a collision shape.
  if (!tileset.tiles.empty() && !selector.collision_shapes) return nullptr;
  // A generated map may name no tileset at all, and then no file is missing.
  if (map.tilesets.size() == 1 && tileset.tiles.empty() && tileset.name.empty()) return nullptr;
  const bool may_be_picked =
      selector.tile_ids.empty() || MatchesAny(selector.tile_ids, std::to_string(tile.id));
  return may_be_picked ? &*tileset.missing : nullptr;
}

const levels::Error* MissingFileOfObject(const levels::TileMap& map, const levels::Object& object,
                                         const Selector& selector) {
  const auto rules_out = [](const Wildcards& wanted, const std::string& own) {
    return !wanted.empty() && !own.empty() && !MatchesAny(wanted, own);
  };
  if (rules_out(selector.classes, object.class_name) || rules_out(selector.names, object.name)) {
    return nullptr;
  }
  if (object.missing) return &*object.missing;
  // A tileset gives an object its class, properties and alignment, but no name.
  if (!object.tile || (!selector.names.empty() && object.name.empty())) return nullptr;
  return MissingFileOfTile(map, *object.tile, selector, true);
}

const levels::Error* MissingFileOnLayer(const levels::TileMap& map, const levels::Layer& layer,
                                        const Selector& selector, bool with_cells) {
  if (!IsOnLayer(selector, layer)) return nullptr;
  for (const levels::Object& object : layer.objects) {
    if (const auto* missing = MissingFileOfObject(map, object, selector)) return missing;
  }
  with_cells = with_cells && selector.names.empty();
  const auto is_missing = [](const auto& tileset) { return tileset->missing.has_value(); };
  if (with_cells && std::ranges::any_of(map.tilesets, is_missing)) {
    const bool asks =
        !selector.classes.empty() || !selector.properties.empty() || !selector.tilesets.empty();
    for (const levels::Cell& cell : layer.cells) {
      if (const auto* missing = MissingFileOfTile(map, cell.tile, selector, asks)) return missing;
    }
  }
  if (!with_cells) return nullptr;  // Any object that it could pick is complete.
  for (const Selector& other : selector.except) {
    if (const auto* missing = MissingFileOnLayer(map, layer, other, true)) return missing;
  }
  return nullptr;
}

}  // namespace

const levels::Error* MissingFileFor(const levels::TileMap& map, const Selector& selector,
                                    bool with_cells) {
  for (const levels::Layer& layer : map.layers) {
    if (const auto* missing = MissingFileOnLayer(map, layer, selector, with_cells)) return missing;
  }
  for (const Selector& other : selector.except_under) {
    if (const auto* missing = MissingFileFor(map, other, true)) return missing;
  }
  return nullptr;
}

}  // namespace belfry::content
