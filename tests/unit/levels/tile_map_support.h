#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <gtest/gtest.h>

#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "levels/files.h"
#include "levels/read_tile_maps.h"
#include "levels/tile_map.h"

namespace belfry::levels {

using OtherFiles = std::map<std::string, std::string>;

// Reads `text` as the file "maps/m".
inline Result<std::vector<TileMap>> TryMaps(const std::string& text, OtherFiles others = {}) {
  others["maps/m"] = text;
  MemoryFiles files(std::move(others));
  return ReadTileMaps("maps/m", files);
}

inline std::string Show(const Position& where) {
  return absl::StrCat(where.file, ":", where.line, ":", where.column);
}

inline std::string Show(const Error& error) { return Show(error.where) + ": " + error.message; }

inline std::vector<TileMap> MapsOf(const std::string& text, OtherFiles others = {}) {
  Result<std::vector<TileMap>> maps = TryMaps(text, std::move(others));
  if (!maps.ok()) throw std::runtime_error(Show(maps.error()));
  return std::move(*maps);
}

inline TileMap MapOf(const std::string& text, OtherFiles others = {}) {
  return MapsOf(text, std::move(others)).at(0);
}

inline std::string MapRefusal(const std::string& text, OtherFiles others = {}) {
  const Result<std::vector<TileMap>> maps = TryMaps(text, std::move(others));
  return maps.ok() ? "accepted" : Show(maps.error());
}

// A map of 3 by 2 tiles of 16 pixels, whose `body` starts on line 2.
inline std::string Tmx(const std::string& body,
                       const std::string& grid = R"(tilewidth="16" tileheight="16")") {
  return absl::StrCat(R"(<map width="3" height="2" )", grid, ">\n", body, "\n</map>\n");
}

inline std::string Tmj(const std::string& members) {
  return absl::StrCat(R"({"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,)", "\n",
                      members, "\n}\n");
}

// As "0,0 1,0.5".
inline std::string Show(const Shape& shape) {
  return absl::StrJoin(shape.points, " ", [](std::string* out, Vec point) {
    absl::StrAppend(out, point.x + 0.0, ",", point.y + 0.0);
  });
}

// As "column,row=id", with a space between cells.
inline std::string Show(const std::vector<Cell>& cells) {
  return absl::StrJoin(cells, " ", [](std::string* out, const Cell& cell) {
    absl::StrAppend(out, cell.column, ",", cell.row, "=", cell.tile.id);
  });
}

// As "a=1 b=[=2 =3]".
inline std::string Show(const Properties& properties) {
  return absl::StrJoin(properties, " ", [](std::string* out, const Property& property) {
    absl::StrAppend(out, property.name, "=", property.text);
    if (!property.items.empty()) absl::StrAppend(out, "[", Show(property.items), "]");
  });
}

}  // namespace belfry::levels
