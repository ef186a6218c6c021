#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "content/level/select/selector.h"
#include "content/report.h"
#include "levels/tile_map.h"

namespace belfry::content {

// The names in some maps, against which selectors are checked for misspellings.
struct Inventory {
  // `map` must outlive it.
  void Add(const levels::TileMap& map);

  // Reports each name or value in the selector that nothing has. A property, its value, a tile's id
  // or an object's name is an error only if `is_vital`, since editors do not keep those that are
  // out of use.
  void Check(const Selector& selector, bool is_vital, Report& report) const;

  std::set<std::string> layers;  // But for the next.
  std::set<std::string> image_layers;
  std::set<std::string> classes;
  std::set<std::string> object_names;
  std::set<std::string> properties;
  std::map<std::string, std::set<std::string>> values;  // By property.
  std::set<std::string> tilesets;
  std::set<std::string> int_grid;
  bool has_collision_shapes = false;
  std::vector<const levels::TileMap*> maps;
};

// ` (did you mean "x"?)`, or else some of the names.
std::string HintAmong(const std::string& wrong, const std::set<std::string>& names);

}  // namespace belfry::content
