#include "levels/ldtk/read_layer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "levels/tile_limits.h"
#include "levels/tree/properties.h"

namespace belfry::levels::ldtk {
namespace {

Vec ReadPair(const Node& owner, std::string_view key) {
  const std::vector<Node> numbers = owner.List(key);
  if (numbers.size() != 2) owner.Refuse(base::Quoted(key), " must be a list of two numbers");
  return {numbers[0].AsNumber(), numbers[1].AsNumber()};
}

Property ReadFieldValue(const Node& value, const Transform& cells) {
  if (value.kind() == Tree::Kind::kList) {
    Property list = {.kind = Property::Kind::kList};
    for (const Node& item : value.Children()) {
      if (item.kind() != Tree::Kind::kNull) list.items.push_back(ReadFieldValue(item, cells));
    }
    return list;
  }
  if (value.kind() == Tree::Kind::kObject && value.Find("entityIid")) {
    return {.kind = Property::Kind::kObject, .text = value.Text("entityIid")};
  }
  if (value.kind() == Tree::Kind::kObject && value.Find("cx")) {
    return {.kind = Property::Kind::kPoint,
            .point = Snapped(cells({value.Number("cx") + 0.5, value.Number("cy") + 0.5}))};
  }
  return PropertyOfJson(value);
}

Layer::Kind ReadLayerKind(const Node& layer) {
  const std::string type = layer.Text("__type");
  if (type == "IntGrid") return Layer::Kind::kIntGrid;
  if (type == "Entities") return Layer::Kind::kObjects;
  if (type == "Tiles" || type == "AutoLayer") return Layer::Kind::kTiles;
  layer.Refuse("a layer of the type ", base::Quoted(type), " is not supported");
}

std::vector<ValueCell> ReadValues(const Node& layer, Budget& budget) {
  const int32_t columns = layer.Integer("__cWid", 0, kMaxCellIndex);
  const size_t count = CountCells(columns, layer.Integer("__cHei", 0, kMaxCellIndex), layer);
  if (!layer.Find("intGridCsv") && layer.Find("intGrid")) {
    layer.Refuse("this layer is from before LDtk 0.8; save the project with a later version");
  }
  const std::span<const uint32_t> values = layer.Get("intGridCsv").packed();
  if (values.size() != count) {
    layer.Refuse(R"("intGridCsv" has )", values.size(), " values, but the layer has ", count,
                 " cells");
  }
  const size_t filled = count - std::ranges::count(values, 0U);
  budget.Spend(filled * sizeof(ValueCell), layer);
  std::vector<ValueCell> cells;
  cells.reserve(filled);
  for (int32_t at = 0; at < std::ssize(values); ++at) {
    if (values[at] == 0) continue;
    cells.push_back({at % columns, at / columns, static_cast<int32_t>(values[at])});
  }
  return cells;
}

Cell ReadTileInstance(const Node& node, uint16_t tileset, int32_t grid_pixels) {
  // A rule can move a tile by a few pixels.
  const Vec cell = ReadPair(node, "px") * (1.0 / grid_pixels);
  if (std::max(std::abs(cell.x), std::abs(cell.y)) > kMaxCellIndex) {
    node.Refuse("this tile is more than ", kMaxCellIndex, " cells from its level's corner");
  }
  const int32_t flips = node.Integer("f", 0, 3, 0);
  const double alpha = std::clamp(node.Number("a", 1), 0.0, 1.0);
  return {
      static_cast<int32_t>(std::lround(cell.x)),
      static_cast<int32_t>(std::lround(cell.y)),
      {.id = static_cast<uint32_t>(node.Integer("t", 0, std::numeric_limits<int32_t>::max())),
       .tileset = tileset,
       .flips = static_cast<uint8_t>((flips & 1) * TileRef::kFlipX + flips / 2 * TileRef::kFlipY),
       .alpha = static_cast<uint8_t>(std::lround(alpha * 255))}};
}

std::vector<Cell> ReadTileInstances(const Node& layer, const Definitions& definitions,
                                    int32_t grid_pixels) {
  std::vector<Cell> cells;
  const auto tileset = definitions.tileset_by_uid.find(ReadUid(layer, "__tilesetDefUid"));
  for (const std::string_view list : {"autoLayerTiles", "gridTiles"}) {
    for (const Node& tile : layer.List(list)) {
      if (tileset == definitions.tileset_by_uid.end()) {
        layer.Refuse("this layer has tiles, but its tileset is not in the project");
      }
      cells.push_back(ReadTileInstance(tile, tileset->second, grid_pixels));
    }
  }
  std::ranges::stable_sort(cells, {},
                           [](const Cell& cell) { return std::pair(cell.row, cell.column); });
  return cells;
}

std::optional<Picture> ReadEntityPicture(const Node& entity, const Definitions& definitions) {
  const std::optional<Node> tile = entity.Find("__tile");
  if (!tile || !tile->Find("w")) return std::nullopt;
  const auto tileset = definitions.tileset_by_uid.find(ReadUid(*tile, "tilesetUid"));
  if (tileset == definitions.tileset_by_uid.end()) return std::nullopt;
  const std::optional<Picture>& sheet = definitions.tilesets[tileset->second]->sheet;
  const auto pixels = [&](std::string_view key) { return static_cast<int32_t>(tile->Number(key)); };
  if (!sheet || pixels("w") <= 0 || pixels("h") <= 0) return std::nullopt;
  return Picture{sheet->file, pixels("x"), pixels("y"), pixels("w"), pixels("h")};
}

Object ReadEntity(const Node& node, const Layer& layer, const Definitions& definitions) {
  const auto scaled = [&](double factor) {
    return Transform::Scale({factor, factor}).Then(Transform::Move(layer.offset));
  };
  const Transform to_plane = scaled(1.0 / definitions.tile_pixels);
  const Vec position = ReadPair(node, "px");
  const Vec size = {node.Number("width"), node.Number("height")};
  const Vec pivot = node.Find("__pivot") ? ReadPair(node, "__pivot") : Vec{};
  const auto place = [&](Vec box) {
    return Transform::Move(position - Transform::Scale(box)(pivot)).Then(to_plane);
  };

  Object object = {.id = node.Text("iid"),
                   .class_name = node.Text("__identifier"),
                   .properties = ReadFields(node, scaled(layer.cell_size)),
                   .shape = Transformed(BoxShape(Shape::Kind::kRectangle, size), place(size)),
                   .position = Snapped(to_plane(position)),
                   .picture = ReadEntityPicture(node, definitions),
                   .where = node.where()};
  for (const Node& tag : node.List("__tags")) object.tags.emplace_back(tag.text());
  if (object.picture) {
    const Vec own = {static_cast<double>(object.picture->width),
                     static_cast<double>(object.picture->height)};
    const double fit = std::min(size.x / own.x, size.y / own.y);
    object.placement = Transform::Scale({fit, fit}).Then(place(own * fit));
  }
  return object;
}

}  // namespace

Layer ReadLayer(const Node& node, const Definitions& definitions, Budget& budget) {
  const double tile_pixels = definitions.tile_pixels;
  const int32_t grid_pixels = node.Integer("__gridSize", 1, kMaxTilePixels);
  Layer layer = {.kind = ReadLayerKind(node),
                 .name = node.Text("__identifier"),
                 .visible = node.Flag("visible", true),
                 .opacity = std::clamp(node.Number("__opacity", 1), 0.0, 1.0),
                 .offset = {node.Number("__pxTotalOffsetX") / tile_pixels,
                            node.Number("__pxTotalOffsetY") / tile_pixels},
                 .cell_size = grid_pixels / tile_pixels,
                 .cells = ReadTileInstances(node, definitions, grid_pixels),
                 .where = node.where()};
  if (layer.kind == Layer::Kind::kIntGrid) {
    layer.values = ReadValues(node, budget);
    const auto found = definitions.values_by_layer_uid.find(ReadUid(node, "layerDefUid"));
    if (found != definitions.values_by_layer_uid.end()) layer.value_definitions = found->second;
  }
  budget.Spend(BytesOf(layer) + layer.cells.size() * sizeof(Cell), node);
  for (const Node& entity : node.List("entityInstances")) {
    layer.objects.push_back(ReadEntity(entity, layer, definitions));
    budget.Spend(BytesOf(layer.objects.back()), entity);
  }
  return layer;
}

Properties ReadFields(const Node& owner, const Transform& cells) {
  Properties properties;
  for (const Node& field : owner.List("fieldInstances")) {
    const std::optional<Node> value = field.Find("__value");
    if (!value) continue;
    properties.push_back(ReadFieldValue(*value, cells));
    properties.back().name = field.Text("__identifier");
  }
  return properties;
}

}  // namespace belfry::levels::ldtk
