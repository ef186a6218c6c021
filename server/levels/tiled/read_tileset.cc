#include "levels/tiled/read_tileset.h"

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "levels/files.h"
#include "levels/tile_limits.h"
#include "levels/tiled/read_properties.h"

namespace belfry::levels::tiled {
namespace {

constexpr std::pair<std::string_view, Vec> kAlignments[] = {
    {"topleft", {0, 0}},    {"top", {0.5, 0}},      {"topright", {1, 0}},
    {"left", {0, 0.5}},     {"center", {0.5, 0.5}}, {"right", {1, 0.5}},
    {"bottomleft", {0, 1}}, {"bottom", {0.5, 1}},   {"bottomright", {1, 1}},
};

std::optional<uint32_t> ReadTransparentColour(const Node& tileset) {
  const std::string text =
      tileset.is_xml() ? tileset.Get("image").Text("trans") : tileset.Text("transparentcolor");
  uint32_t rgb = 0;
  if (!absl::SimpleHexAtoi(absl::StripPrefix(text, "#"), &rgb)) return std::nullopt;
  return rgb;
}

void ReadSheet(const Node& node, Tileset& tileset) {
  tileset.tile_width = node.Integer("tilewidth", 0, kMaxTilePixels, 0);
  tileset.tile_height = node.Integer("tileheight", 0, kMaxTilePixels, 0);
  tileset.margin = node.Integer("margin", 0, kMaxTilePixels, 0);
  tileset.spacing = node.Integer("spacing", 0, kMaxTilePixels, 0);
  tileset.sheet = ReadImage(node);
  if (!tileset.sheet) return;
  tileset.transparent_rgb = ReadTransparentColour(node);
  // Tiled writes 0 or less if it could not find the picture.
  tileset.columns = std::max(0, node.Integer("columns", -kMaxPixels, kMaxPixels, 0));
  if (tileset.columns == 0 && tileset.tile_width > 0) {
    const int32_t width = std::max(0, tileset.sheet->width - tileset.margin + tileset.spacing);
    tileset.columns = width / (tileset.tile_width + tileset.spacing);
  }
}

// The grid on which the collision editor shows a tile.
Grid ReadCollisionGrid(const Node& tileset) {
  const std::optional<Node> grid = tileset.Find("grid");
  if (!grid || grid->Text("orientation") != "isometric") return {};
  return {Orientation::kIsometric, grid->Integer("width", 1, kMaxTilePixels),
          grid->Integer("height", 1, kMaxTilePixels)};
}

std::optional<Picture> ReadTilePicture(const Node& tile) {
  std::optional<Picture> picture = ReadImage(tile);
  if (!picture) return std::nullopt;
  picture->x = tile.Integer("x", 0, kMaxPixels, 0);
  picture->y = tile.Integer("y", 0, kMaxPixels, 0);
  picture->width = tile.Integer("width", 0, kMaxPixels, picture->width);
  picture->height = tile.Integer("height", 0, kMaxPixels, picture->height);
  return picture;
}

Tile ReadTile(const Node& node, const Grid& grid, Tileset& tileset, ObjectReader& objects) {
  Tile tile = {.class_name = ReadClass(node),
               .properties = ReadProperties(node),
               .picture = ReadTilePicture(node)};
  const std::optional<Node> group = node.Find("objectgroup");
  if (!group) return tile;

  Vec origin;  // An isometric grid's one cell is at the bottom of the picture.
  if (grid.orientation == Orientation::kIsometric) {
    const double height = tile.picture ? tile.picture->height : tileset.tile_height;
    origin = {grid.tile_width / 2.0, height - grid.tile_height};
  }
  for (const Node& object : group->List("objects", "object")) {
    ObjectDraft draft = objects.Read(object);
    if (draft.object.missing) tileset.missing = draft.object.missing;
    Shape shape = ShapeOf(draft, grid, Transform::Move(origin));
    tile.collisions.push_back({std::move(draft.object.name), std::move(draft.object.class_name),
                               std::move(draft.object.properties), std::move(shape)});
  }
  return tile;
}

// The members of `key`, if that is a JSON object by tile id, as it was before Tiled 1.2.
std::vector<std::pair<uint32_t, Node>> MembersById(const Node& tileset, std::string_view key) {
  std::vector<std::pair<uint32_t, Node>> members;
  const std::optional<Node> object = tileset.Find(key);
  if (!object) return members;
  for (const Node& member : object->Children()) {
    uint32_t id = 0;
    if (!absl::SimpleAtoi(ForAbsl(member.key()), &id)) {
      member.Refuse(base::Quoted(member.key()), " is no tile id");
    }
    members.emplace_back(id, member);
  }
  return members;
}

std::vector<std::pair<uint32_t, Node>> ListTiles(const Node& tileset) {
  const std::optional<Node> list = tileset.Find("tiles");
  if (list && list->kind() == Tree::Kind::kObject) return MembersById(tileset, "tiles");
  std::vector<std::pair<uint32_t, Node>> tiles;
  for (const Node& tile : tileset.List("tiles", "tile")) {
    tiles.emplace_back(tile.Integer("id", 0, std::numeric_limits<int32_t>::max()), tile);
  }
  return tiles;
}

}  // namespace

Tileset ReadTileset(const Node& node, ObjectReader& objects, Budget& budget) {
  Tileset tileset = {.name = node.Text("name"),
                     .class_name = node.Text("class"),
                     .properties = ReadProperties(node),
                     .scales_to_grid = node.Text("tilerendersize") == "grid",
                     .keeps_aspect = node.Text("fillmode") == "preserve-aspect-fit"};
  ReadSheet(node, tileset);
  if (const std::optional<Node> offset = node.Find("tileoffset")) {
    tileset.offset = {offset->Number("x"), offset->Number("y")};
  }
  const std::string alignment = node.Text("objectalignment");
  for (const auto& [name, point] : kAlignments) {
    if (name == alignment) tileset.object_alignment = point;
  }

  const Grid grid = ReadCollisionGrid(node);
  for (const auto& [id, entry] : ListTiles(node)) {
    Tile tile = ReadTile(entry, grid, tileset, objects);
    budget.Spend(sizeof(Tile) + BytesOf(tile.properties), entry);
    tileset.tiles[id] = std::move(tile);
  }
  for (const auto& [id, values] : MembersById(node, "tileproperties")) {
    tileset.tiles[id].properties = ReadPropertyObject(values);
  }
  return tileset;
}

std::optional<Picture> ReadImage(const Node& owner) {
  const std::optional<Node> image = owner.Find("image");
  if (!image) return std::nullopt;
  const std::string source = owner.is_xml() ? image->Text("source") : owner.Text("image");
  if (source.empty()) return std::nullopt;
  const auto size = [&](const std::string& key) {
    const double pixels = owner.is_xml() ? image->Number(key) : owner.Number("image" + key);
    return std::max(0, static_cast<int32_t>(pixels));
  };
  return Picture{.file = ResolvePath(owner.tree().path(), source).string(),
                 .width = size("width"),
                 .height = size("height")};
}

}  // namespace belfry::levels::tiled
