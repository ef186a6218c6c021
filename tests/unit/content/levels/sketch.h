#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "levels/tile_map.h"
#include "unit/content/small_town.h"

// Tiled maps written as rows of characters, with tiles of 10 pixels.
namespace belfry::content {

using Rows = std::vector<std::string>;

// A dot is no tile, # is the tile with id 0, and a digit is the tile with that id. `flips` are the
// top bits of each.
inline std::string TileLayer(const std::string& name, const Rows& rows, uint32_t flips = 0) {
  std::vector<uint32_t> gids;
  for (const std::string& row : rows) {
    for (const char c : row) gids.push_back(c == '.' ? 0 : flips + (c == '#' ? 1 : c - '0' + 1));
  }
  return absl::StrFormat(
      R"(<layer name="%s" width="%d" height="%d"><data encoding="csv">%s</data></layer>)", name,
      rows.front().size(), rows.size(), absl::StrJoin(gids, ","));
}

using EditorValues = std::vector<std::pair<std::string, std::string>>;

inline std::string XmlProperties(const EditorValues& values) {
  std::string xml = "<properties>";
  for (const auto& [name, value] : values) {
    absl::StrAppendFormat(&xml, "<property name='%s' value='%s'/>", name, value);
  }
  return xml + "</properties>";
}

// A rectangle of tiles, on a line of its own.
inline std::string ObjectAt(const std::string& kind, const std::string& name, int column, int row,
                            const EditorValues& values = {}, int columns = 1, int rows = 1) {
  return absl::StrFormat(
      "\n<object type='%s' name='%s' x='%d' y='%d' width='%d' height='%d'>%s</object>", kind, name,
      column * 10, row * 10, columns * 10, rows * 10, XmlProperties(values));
}

inline std::string ObjectLayer(const std::string& objects, const std::string& name = "Things") {
  return absl::StrFormat("<objectgroup name='%s'>%s</objectgroup>", name, objects);
}

// `walls` is the layer "Walls". All but the objects are on the first line.
inline std::string Tmx(const Rows& walls, const std::string& more = "",
                       const std::string& tiles = "") {
  return absl::StrFormat(
      R"(<map orientation="orthogonal" width="%d" height="%d" tilewidth="10" tileheight="10">)"
      R"(<tileset firstgid="1" name="stone" tilewidth="10" tileheight="10">%s</tileset>%s%s</map>)",
      walls.front().size(), walls.size(), tiles, TileLayer("Walls", walls), more);
}

inline constexpr char kWalls[] = R"("blocked_layers": ["Walls"])";

// Loads a.json, with a level of town.tmx on its first line and `documents` on its second.
inline LoadResult ParseLevel(const std::string& map, const std::string& fields = kWalls,
                             const std::string& documents = "") {
  return ParseWorld({{"a.json", R"([{"kind": "level", "id": "town", "file": "town.tmx", )" +
                                    fields + "},\n" + documents + "]"},
                     {"town.tmx", map},
                     {"world.json", WorldWith(R"("flags": ["rain", "curfew"])")}});
}

inline Point TileCentre(int column, int row) { return {column * 1000 + 500, -row * 1000 - 500}; }

inline std::optional<ground::Triangle> GroundAt(const World& world, Point point) {
  const ground::Mesh& mesh = *world.LevelOf(point.space)->mesh;
  const std::optional<ground::Position> at = mesh.Locate(point);
  return at ? std::optional(mesh.triangles()[at->triangle]) : std::nullopt;
}

// The centre of each tile of the unnamed space: # if it is not walkable, and else a letter for its
// island, in order of appearance.
inline Rows SketchOf(const LoadResult& result) {
  const World world = Loaded(result);
  const levels::CellBox bounds = world.levels.front().maps.front().map->bounds;
  Rows rows(bounds.rows);
  std::vector<uint32_t> islands;
  for (int row = 0; row < bounds.rows; ++row) {
    for (int column = 0; column < bounds.columns; ++column) {
      const auto triangle = GroundAt(world, TileCentre(column, row));
      if (triangle && std::ranges::count(islands, triangle->island) == 0) {
        islands.push_back(triangle->island);
      }
      rows[row] += triangle
                       ? static_cast<char>(
                             'a' + (std::ranges::find(islands, triangle->island) - islands.begin()))
                       : '#';
    }
  }
  return rows;
}

// Each road as "from > to", or "from = to" if it runs both ways.
inline std::vector<std::string> RoadsOf(const World& world) {
  std::vector<std::string> roads;
  roads.reserve(world.roads.size());
  for (const Road& road : world.roads) {
    roads.push_back(world.markers[road.from].id + (road.one_way ? " > " : " = ") +
                    world.markers[road.to].id);
  }
  return roads;
}

}  // namespace belfry::content
