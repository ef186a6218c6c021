#pragma once

#include <set>
#include <string>

#include "content/level/select/selector.h"
#include "content/report.h"
#include "levels/tile_map.h"

namespace belfry::content {

// The names in some maps, against which selectors are checked for misspellings.
struct Inventory {
  void Add(const levels::TileMap& map);

  // Reports each name in the selector that nothing has. A property or an object's name is an error
  // only if `is_vital`, since editors do not keep those that are out of use.
  void Check(const Selector& selector, bool is_vital, Report& report) const;

  std::set<std::string> layers;
  std::set<std::string> classes;
  std::set<std::string> object_names;
  std::set<std::string> properties;
  std::set<std::string> tilesets;
  std::set<std::string> int_grid;
};

// ` (did you mean "x"?)`, or else some of the names.
std::string HintAmong(const std::string& wrong, const std::set<std::string>& names);

}  // namespace belfry::content
