#include "levels/read_tile_maps.h"

#include <string>
#include <utility>

#include "levels/ldtk/read_project.h"
#include "levels/tiled/read_map.h"
#include "levels/tree/tree.h"

namespace belfry::levels {
namespace {

// For a file that is neither a map nor a project.
[[noreturn]] void RefuseOtherFile(const Node& root) {
  const std::string type = root.is_xml() ? std::string(root.key()) : root.Text("type");
  if (type == "tileset" || type == "template") {
    root.Refuse("this is a ", type, " of Tiled; name a map that uses it");
  }
  if (type == "world" || root.Find("maps") || root.Find("patterns")) {
    root.Refuse("this is a world of Tiled, which only lists maps; name the maps or their folder");
  }
  if (root.Find("layerInstances")) {
    root.Refuse("this is one level of an LDtk project; name the project's .ldtk file");
  }
  root.Refuse("this is neither a map of Tiled nor a project of LDtk");
}

}  // namespace

Result<std::vector<TileMap>> ReadTileMaps(const std::filesystem::path& path, Files& files,
                                          TilesetCache* cache) {
  Result<std::string> text = files.Read(path);
  if (!text.ok()) return text.error();
  try {
    const Tree tree(path, std::move(*text));
    const Node root = tree.root();
    if (!root.is_xml() && root.Find("defs")) return ldtk::ReadProject(root, files);
    if (root.is_xml() ? root.key() != "map" : !root.Find("layers") || !root.Find("tilewidth")) {
      RefuseOtherFile(root);
    }
    TilesetCache own_cache;
    std::vector<TileMap> maps;
    maps.push_back(tiled::ReadMap(root, files, cache != nullptr ? *cache : own_cache));
    return maps;
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

}  // namespace belfry::levels
