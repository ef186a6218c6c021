#include "levels/tiled/read_map.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "levels/grid.h"
#include "levels/tile_limits.h"
#include "levels/tiled/object_draft.h"
#include "levels/tiled/read_gids.h"
#include "levels/tiled/read_properties.h"
#include "levels/tiled/read_tileset.h"
#include "levels/tiled/tileset_table.h"
#include "levels/tree/budget.h"

namespace belfry::levels::tiled {
namespace {

Orientation ReadOrientation(const Node& map) {
  const std::string name = map.Text("orientation");
  if (name == "orthogonal" || name.empty()) return Orientation::kOrthogonal;
  if (name == "isometric") return Orientation::kIsometric;
  if (name == "staggered") return Orientation::kStaggered;
  if (name == "hexagonal") return Orientation::kHexagonal;
  map.Refuse("the orientation ", base::Quoted(name),
             " is not supported; a map must be orthogonal, isometric, staggered or hexagonal");
}

Grid ReadGrid(const Node& map) {
  Grid grid = {.orientation = ReadOrientation(map)};
  const int32_t least = grid.is_square() ? 1 : 2;
  grid.tile_width = map.Integer("tilewidth", least, kMaxTilePixels);
  grid.tile_height = map.Integer("tileheight", least, kMaxTilePixels);
  if (grid.is_square()) return grid;
  grid.staggers_columns = map.Text("staggeraxis") == "x";
  grid.staggers_even = map.Text("staggerindex") == "even";
  if (grid.orientation == Orientation::kHexagonal) {
    const int32_t most = grid.staggers_columns ? grid.tile_width : grid.tile_height;
    grid.hex_side = map.Integer("hexsidelength", 0, most, 0);
  }
  return grid;
}

// Of a map, a layer or a chunk. `whole` has the size that it has unless it says.
CellBox ReadBox(const Node& node, std::optional<CellBox> whole = std::nullopt) {
  const auto size = [&](std::string_view key, int32_t CellBox::* side) {
    return node.Integer(key, 0, kMaxCellIndex, whole ? std::optional(*whole.*side) : std::nullopt);
  };
  return {node.Integer("x", -kMaxCellIndex, kMaxCellIndex, 0),
          node.Integer("y", -kMaxCellIndex, kMaxCellIndex, 0), size("width", &CellBox::columns),
          size("height", &CellBox::rows)};
}

CellBox BoxAroundCells(const std::vector<Layer>& layers) {
  std::vector<int32_t> columns;
  std::vector<int32_t> rows;
  for (const Layer& layer : layers) {
    if (layer.cells.empty()) continue;
    const auto [left, right] = std::ranges::minmax(layer.cells, {}, &Cell::column);
    columns.insert(columns.end(), {left.column, right.column});
    rows.insert(rows.end(), {layer.cells.front().row, layer.cells.back().row});
  }
  if (columns.empty()) return {};
  const auto [left, right] = std::ranges::minmax(columns);
  const auto [top, bottom] = std::ranges::minmax(rows);
  return {left, top, right - left + 1, bottom - top + 1};
}

// Where chunks overlap, the later one's tile stays.
void SortChunkedCells(std::vector<Cell>& cells) {
  const auto place = [](const Cell& cell) { return std::pair(cell.row, cell.column); };
  std::ranges::reverse(cells);
  std::ranges::stable_sort(cells, {}, place);
  cells.erase(std::ranges::unique(cells, {}, place).begin(), cells.end());
}

class MapReader {
 public:
  MapReader(Files& files, TilesetCache& cache)
      : objects_(files, budget_), tilesets_(map_, files, cache, objects_, budget_) {}

  TileMap Read(const Node& root) && {
    const std::string order = root.Text("renderorder");
    map_ = {.name = root.tree().path().stem(),
            .class_name = root.Text("class"),
            .properties = ReadProperties(root),
            .grid = ReadGrid(root),
            .infinite = root.Flag("infinite"),
            .draws_leftward = order.starts_with("left"),
            .draws_upward = order.ends_with("up"),
            .background = root.Text("backgroundcolor"),
            .where = root.where()};
    if (!map_.infinite) {
      map_.bounds = ReadBox(root);
      CountCells(map_.bounds.columns, map_.bounds.rows, root);
    }
    for (const Node& entry : root.List("tilesets", "tileset")) tilesets_.Add(entry);
    ReadLayers(root, Layer{});
    if (map_.infinite) map_.bounds = BoxAroundCells(map_.layers);
    return std::move(map_);
  }

 private:
  // `group` has what the layers of `parent` inherit.
  void ReadLayers(const Node& parent, const Layer& group) {
    for (const Node& node : parent.is_xml() ? parent.Children() : parent.List("layers")) {
      const std::string type = node.is_xml() ? std::string(node.key()) : node.Text("type");
      if (type == "group") {
        Layer inner = StartLayer(node, group, group.kind);
        inner.groups.push_back(inner.name);
        ReadLayers(node, inner);
      } else if (type == "layer" || type == "tilelayer") {
        ReadCells(node, map_.layers.emplace_back(StartLayer(node, group, Layer::Kind::kTiles)));
      } else if (type == "objectgroup") {
        ReadObjects(node, map_.layers.emplace_back(StartLayer(node, group, Layer::Kind::kObjects)));
      } else if (type == "imagelayer") {
        map_.layers.push_back(StartLayer(node, group, Layer::Kind::kImage));
        map_.layers.back().image = ReadImage(node);
      } else if (!node.is_xml()) {
        node.Refuse("a layer of the type ", base::Quoted(type), " is not supported");
      }
    }
  }

  Layer StartLayer(const Node& node, const Layer& group, Layer::Kind kind) {
    const Vec offset = {node.Number("offsetx"), node.Number("offsety")};
    Layer layer = {.kind = kind,
                   .name = node.Text("name"),
                   .groups = group.groups,
                   .class_name = node.Text("class"),
                   .properties = ReadProperties(node),
                   .visible = group.visible && node.Flag("visible", true),
                   .opacity = group.opacity * std::clamp(node.Number("opacity", 1), 0.0, 1.0),
                   .offset = Snapped(group.offset + PictureToPlane(map_.grid)(offset)),
                   .tint = node.Text("tintcolor"),
                   .where = node.where()};
    if (layer.class_name.empty()) layer.class_name = group.class_name;
    if (layer.tint.empty()) layer.tint = group.tint;
    Inherit(layer.properties, group.properties);
    budget_.Spend(BytesOf(layer), node);
    return layer;
  }

  void ReadCells(const Node& node, Layer& layer) {
    const Node data = node.is_xml() ? node.Get("data") : node;
    const DataFormat format = {data.Text("encoding"), data.Text("compression")};
    const std::vector<Node> chunks = data.List("chunks", "chunk");
    for (const Node& chunk : chunks) AddCells(format, chunk, ReadBox(chunk), layer.cells);
    if (!chunks.empty()) return SortChunkedCells(layer.cells);

    // An empty layer of an infinite map has a size, but neither chunks nor data.
    const bool has_data =
        node.is_xml() ? !data.text().empty() || data.Find("tile") : data.Find("data").has_value();
    if (map_.infinite && !has_data) return;
    AddCells(format, data, ReadBox(node, map_.bounds), layer.cells);
  }

  void AddCells(const DataFormat& format, const Node& block, CellBox box,
                std::vector<Cell>& cells) {
    const size_t count = CountCells(box.columns, box.rows, block);
    budget_.Spend(count * sizeof(uint32_t), block);
    const std::vector<uint32_t> gids = ReadGids(format, block, count);
    const size_t tiles = std::ranges::count_if(gids, TilesetTable::IsTile);
    budget_.Spend(tiles * sizeof(Cell), block);
    if (cells.empty()) cells.reserve(tiles);
    for (int32_t at = 0; at < std::ssize(gids); ++at) {
      if (!TilesetTable::IsTile(gids[at])) continue;
      cells.push_back({box.column + at % box.columns, box.row + at / box.columns,
                       tilesets_.Find(gids[at], block)});
    }
  }

  void ReadObjects(const Node& node, Layer& layer) {
    layer.draws_top_down = node.Text("draworder") != "index";
    const Transform to_plane = PictureToPlane(map_.grid).Then(Transform::Move(layer.offset));
    for (const Node& entry : node.List("objects", "object")) {
      ObjectDraft draft = objects_.Read(entry);
      Object& object = draft.object;
      if (TilesetTable::IsTile(draft.gid)) {
        object.tile = draft.tileset ? tilesets_.FindInTemplate(draft.gid, *draft.tileset)
                                    : tilesets_.Find(draft.gid, entry);
        PlaceTileObject(*object.tile, draft.size, to_plane, object);
        InheritFromTile(*object.tile, entry, object);
      } else {
        object.shape = ShapeOf(draft, map_.grid, to_plane);
      }
      object.position = Snapped(ObjectsToPicture(map_.grid).Then(to_plane)(object.position));
      layer.objects.push_back(std::move(object));
    }
  }

  void PlaceTileObject(TileRef tile, Vec size, const Transform& to_plane, Object& object) const {
    const Vec own_size = SizeOfTile(map_, tile);
    if (size.x == 0) size.x = own_size.x;
    if (size.y == 0) size.y = own_size.y;
    const bool is_isometric = map_.grid.orientation == Orientation::kIsometric;
    const Vec alignment =
        map_.tilesets[tile.tileset]->object_alignment.value_or(Vec{is_isometric ? 0.5 : 0, 1});
    object.placement = FitTile(map_, tile, size)
                           .Then(Transform::Move(Transform::Scale(size)(alignment) * -1))
                           .Then(Rotation(object.rotation))
                           .Then(Transform::Move(ObjectsToPicture(map_.grid)(object.position)))
                           .Then(to_plane);
    object.shape = Transformed(BoxShape(Shape::Kind::kRectangle, own_size), object.placement);
  }

  void InheritFromTile(TileRef ref, const Node& entry, Object& object) {
    object.picture = PictureOf(*map_.tilesets[ref.tileset], ref.id);
    if (const Tile* tile = FindTile(map_, ref)) {
      if (object.class_name.empty()) object.class_name = tile->class_name;
      Inherit(object.properties, tile->properties);
    }
    budget_.Spend(BytesOf(object), entry);
  }

  TileMap map_;
  Budget budget_;
  ObjectReader objects_;
  TilesetTable tilesets_;
};

}  // namespace

TileMap ReadMap(const Node& root, Files& files, TilesetCache& cache) {
  return MapReader(files, cache).Read(root);
}

}  // namespace belfry::levels::tiled
