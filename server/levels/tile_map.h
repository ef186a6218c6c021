#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "levels/plane.h"
#include "levels/result.h"

// A map of Tiled or a level of LDtk, as plain data.
//
// Unless a comment says pixels, coordinates are those of the plane: the ground seen from above,
// measured in tiles, with y down. On an orthogonal or isometric map the cell (column, row) is the
// unit square whose top left corner is (column, row). On a staggered or hexagonal map the plane is
// the editor's picture, divided by the width and the height of a tile.
namespace belfry::levels {

// A custom property of Tiled, or a field of LDtk. LDtk's fields without a value are left out.
struct Property {
  enum class Kind : uint8_t { kText, kNumber, kBool, kObject, kPoint, kList, kClass };

  std::string name;  // Empty in a list.
  Kind kind = Kind::kText;
  // "true" or "false"; a number in its shortest form; for kObject, an Object::id, which in LDtk
  // may be of another level. Colours, files and enumerations are text.
  std::string text;
  Vec point;                    // Of kPoint: the centre of the cell.
  std::vector<Property> items;  // Of kList and kClass.

  bool operator==(const Property&) const = default;
};

using Properties = std::vector<Property>;

// Null if there is none of that name.
const Property* FindProperty(const Properties& properties, std::string_view name);

// A rectangle of a picture file, in pixels. The file is never opened, and need not exist.
struct Picture {
  std::string file;  // Resolved against the file that names it.
  int32_t x = 0;
  int32_t y = 0;
  int32_t width = 0;
  int32_t height = 0;

  bool operator==(const Picture&) const = default;
};

// A shape from Tiled's collision editor.
struct Collision {
  std::string name;
  std::string class_name;
  Properties properties;
  Shape shape;  // In the pixels of the tile's picture. PlaceTile takes them to the plane.
};

struct Tile {
  std::string class_name;
  Properties properties;  // In LDtk: `true` for each enum tag, and "data" for custom data.
  std::vector<Collision> collisions;
  std::optional<Picture> picture;  // Only in a collection of images. Use PictureOf.
};

struct Tileset {
  std::string name;
  std::string class_name;
  Properties properties;
  std::map<uint32_t, Tile> tiles;  // By id. Only those that have something of their own.

  std::optional<Picture> sheet;             // The whole picture that the tiles are cut from.
  std::optional<uint32_t> transparent_rgb;  // A colour of the sheet that is not drawn.
  int32_t tile_width = 0;                   // In pixels, as are the next four.
  int32_t tile_height = 0;
  int32_t margin = 0;
  int32_t spacing = 0;
  Vec offset;                   // Added to the place at which each tile is drawn.
  int32_t columns = 0;          // Of the sheet; 0 if the file does not say.
  bool scales_to_grid = false;  // Tiles are drawn at the size of a cell.
  bool keeps_aspect = false;    // When a tile is scaled.
  // The point of a tile object's box that is at its position, from (0, 0) to (1, 1).
  std::optional<Vec> object_alignment;

  // Set if the tileset's file does not exist. Its cells are still there, but nothing is known of
  // their classes, properties, collisions or pictures. Also set if a collision's template is
  // missing.
  std::optional<Error> missing;
};

// A tile as a cell or an object uses it.
struct TileRef {
  static constexpr uint8_t kFlipX = 8;
  static constexpr uint8_t kFlipY = 4;
  static constexpr uint8_t kFlipDiagonal = 2;  // Done first. On a hexagonal map: a turn of 60°.
  static constexpr uint8_t kTurn120 = 1;       // Only on a hexagonal map.

  uint32_t id = 0;       // Within its tileset.
  uint16_t tileset = 0;  // An index into TileMap::tilesets.
  uint8_t flips = 0;
  uint8_t alpha = 255;  // Only LDtk's tiles can be fainter than their layer.

  bool operator==(const TileRef&) const = default;
};

struct Cell {
  int32_t column = 0;
  int32_t row = 0;
  TileRef tile;

  bool operator==(const Cell&) const = default;
};

// A cell of an IntGrid layer of LDtk.
struct ValueCell {
  int32_t column = 0;
  int32_t row = 0;
  int32_t value = 0;

  bool operator==(const ValueCell&) const = default;
};

struct ValueDefinition {
  std::string name;  // May be empty, as may the group.
  std::string group;
  std::string colour;  // As "#RRGGBB".
};

// An object of Tiled or an entity of LDtk. What it inherits from its template and its tile has
// been merged in, and its rotation, its alignment and its layer's offset have been applied.
struct Object {
  std::string id;                 // Tiled's number, or LDtk's iid. Empty in old maps.
  std::string name;               // LDtk's entities have none.
  std::string class_name;         // Tiled's class or type, or the identifier of LDtk's entity.
  std::vector<std::string> tags;  // Only in LDtk.
  Properties properties;
  bool visible = true;

  Shape shape;          // A tile object is a rectangle, and a rectangle of no size is a point.
  Vec position;         // What the editor shows: a corner, or the alignment point or pivot.
  double rotation = 0;  // Degrees clockwise, in the editor's picture.

  std::optional<TileRef> tile;
  std::optional<Picture> picture;  // Of its tile, or of LDtk's entity, which has no `tile`.
  Transform placement;  // To the plane, from the pixels of that picture and the tile's collisions.

  Position where;
  // Set if its template's file does not exist. It then has only what the map says of it.
  std::optional<Error> missing;
};

struct Layer {
  enum class Kind : uint8_t { kTiles, kIntGrid, kObjects, kImage };

  Kind kind = Kind::kTiles;
  std::string name;
  std::vector<std::string> groups;  // The names of the groups around it, outermost first.
  std::string class_name;           // Its own, or else that of the nearest group that has one.
  Properties properties;            // Its own, and those of its groups that it does not override.
  bool visible = true;              // This and the next two include its groups'.
  double opacity = 1;
  Vec offset;
  std::string tint;  // As "#RRGGBB" or "#AARRGGBB": its own, or its nearest group's. May be empty.
  bool draws_top_down = false;  // Its objects are drawn by their y, and not in their order.
  double cell_size = 1;         // In tiles. Only LDtk's layers have grids of their own.

  // These two leave out empty cells, and are sorted by row and then column. In LDtk a cell can
  // have several tiles, bottom first, and an IntGrid layer can have tiles as well as values.
  std::vector<Cell> cells;
  std::vector<ValueCell> values;
  std::map<int32_t, ValueDefinition> value_definitions;
  std::vector<Object> objects;
  std::optional<Picture> image;  // Its top left corner is at `offset`. Its size may be unknown: 0.

  Position where;
};

enum class Orientation : uint8_t { kOrthogonal, kIsometric, kStaggered, kHexagonal };

struct Grid {
  Orientation orientation = Orientation::kOrthogonal;
  int32_t tile_width = 1;  // In pixels.
  int32_t tile_height = 1;
  // The rest is for staggered and hexagonal maps.
  bool staggers_columns = false;  // Otherwise rows.
  bool staggers_even = false;     // Otherwise the odd ones are shifted.
  int32_t hex_side = 0;           // In pixels.

  // Whether the cells of the plane are unit squares.
  bool is_square() const { return orientation <= Orientation::kIsometric; }
};

// A rectangle of cells.
struct CellBox {
  int32_t column = 0;
  int32_t row = 0;
  int32_t columns = 0;
  int32_t rows = 0;

  bool operator==(const CellBox&) const = default;
};

// Where a level of LDtk is in its project.
struct WorldPlace {
  std::string world;  // The world's identifier; empty unless the project has several.
  // Of the level's top left corner. Unset in a linear layout, which gives levels only an order.
  std::optional<Vec> corner;
  int32_t depth = 0;  // Levels of different depths may overlap.
};

struct TileMap {
  std::string name;  // The stem of Tiled's file, or the identifier of LDtk's level.
  std::string class_name;
  Properties properties;
  Grid grid;
  // An infinite map has no edge of its own, so this is the box around the cells that have tiles.
  CellBox bounds;
  bool infinite = false;
  // The order in which cells are drawn, which matters where tiles overlap.
  bool draws_leftward = false;
  bool draws_upward = false;
  std::string background;  // As "#RRGGBB" or "#AARRGGBB", or empty.
  std::vector<std::shared_ptr<const Tileset>> tilesets;
  std::vector<Layer> layers;        // In drawing order, bottom first. Groups are flattened.
  std::optional<WorldPlace> place;  // Set for LDtk, and only then.
  Position where;
};

// Null if the tile has nothing of its own.
const Tile* FindTile(const TileMap& map, TileRef tile);

// Unset if the tileset does not say.
std::optional<Picture> PictureOf(const Tileset& tileset, uint32_t id);

// The tiles of `layer` in one cell.
std::span<const Cell> CellsAt(const Layer& layer, int32_t column, int32_t row);

}  // namespace belfry::levels
