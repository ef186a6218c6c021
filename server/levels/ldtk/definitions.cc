#include "levels/ldtk/definitions.h"

#include <limits>
#include <string>
#include <utility>

#include "levels/files.h"
#include "levels/tile_limits.h"

namespace belfry::levels::ldtk {
namespace {

constexpr int32_t kMaxId = std::numeric_limits<int32_t>::max();

int32_t ChooseTilePixels(const Node& project, const std::vector<Node>& layers) {
  const int32_t usual = project.Integer("defaultGridSize", 1, kMaxTilePixels);
  int32_t first = 0;
  int32_t first_int_grid = 0;
  for (const Node& layer : layers) {
    const int32_t size = layer.Integer("gridSize", 1, kMaxTilePixels);
    if (size == usual) return usual;
    if (first == 0) first = size;
    if (first_int_grid == 0 && layer.Text("__type") == "IntGrid") first_int_grid = size;
  }
  if (first_int_grid != 0) return first_int_grid;
  return first != 0 ? first : usual;
}

std::map<int32_t, ValueDefinition> ReadValueDefinitions(const Node& layer, Budget& budget) {
  std::map<int32_t, std::string> groups;
  for (const Node& group : layer.List("intGridValuesGroups")) {
    groups[ReadUid(group, "uid")] = group.Text("identifier");
  }
  std::map<int32_t, ValueDefinition> values;
  int32_t number = 0;  // Early versions number the values by their order.
  for (const Node& value : layer.List("intGridValues")) {
    const std::string& group = groups[ReadUid(value, "groupUid")];
    budget.Spend(sizeof(ValueDefinition) + group.size(), value);
    values[value.Integer("value", 0, kMaxId, ++number)] = {value.Text("identifier"), group,
                                                           value.Text("color")};
  }
  return values;
}

Tileset ReadTileset(const Node& node, Budget& budget) {
  const int32_t size = node.Integer("tileGridSize", 1, kMaxTilePixels);
  const int32_t width = node.Integer("pxWid", 0, kMaxPixels, 0);
  Tileset tileset = {.name = node.Text("identifier"),
                     .tile_width = size,
                     .tile_height = size,
                     .margin = node.Integer("padding", 0, kMaxTilePixels, 0),
                     .spacing = node.Integer("spacing", 0, kMaxTilePixels, 0),
                     .columns = node.Integer("__cWid", 0, kMaxPixels, width / size)};
  if (const std::string source = node.Text("relPath"); !source.empty()) {
    tileset.sheet = {.file = ResolvePath(node.tree().path(), source).string(),
                     .width = width,
                     .height = node.Integer("pxHei", 0, kMaxPixels, 0)};
  }
  const auto add = [&](const Node& id, Property property) {
    budget.Spend(sizeof(Tile) + sizeof(Property) + property.name.size(), id);
    tileset.tiles[id.AsInteger(0, kMaxId)].properties.push_back(std::move(property));
  };
  for (const Node& tag : node.List("enumTags")) {
    const Property property = {tag.Text("enumValueId"), Property::Kind::kBool, "true"};
    for (const Node& id : tag.List("tileIds")) add(id, property);
  }
  for (const Node& data : node.List("customData")) {
    add(data.Get("tileId"), {.name = "data", .text = data.Text("data")});
  }
  return tileset;
}

}  // namespace

Definitions ReadDefinitions(const Node& project, Budget& budget) {
  const Node defs = project.Get("defs");
  const std::vector<Node> layers = defs.List("layers");
  Definitions definitions = {.tile_pixels = ChooseTilePixels(project, layers)};
  for (const Node& layer : layers) {
    definitions.values_by_layer_uid[ReadUid(layer, "uid")] = ReadValueDefinitions(layer, budget);
  }
  for (const Node& node : defs.List("tilesets")) {
    if (definitions.tilesets.size() == kMaxTilesets) {
      node.Refuse("this project is over the limit of ", kMaxTilesets, " tilesets");
    }
    definitions.tileset_by_uid[ReadUid(node, "uid")] = definitions.tilesets.size();
    definitions.tilesets.push_back(std::make_shared<Tileset>(ReadTileset(node, budget)));
  }
  return definitions;
}

int32_t ReadUid(const Node& node, std::string_view key) {
  return node.Integer(key, -1, kMaxId, -1);
}

}  // namespace belfry::levels::ldtk
