#pragma once

#include <optional>
#include <vector>

#include "content/level/select/wildcard.h"
#include "content/report.h"

namespace belfry::content {

struct PropertyTest {
  Wildcards names;
  Wildcards values;  // None: any but false and the number 0.
};

// Picks tiles and objects of a map. All its parts must hold, and an empty part always does.
struct Selector {
  Location where;
  Wildcards layers;
  Wildcards classes;
  Wildcards names;
  std::vector<PropertyTest> properties;
  Wildcards tilesets;
  Wildcards tile_ids;
  Wildcards int_grid;
  std::vector<Selector> except;
  std::vector<Selector> except_under;

  // What a tile stands for, if not its cell.
  bool collision_shapes = false;
  std::optional<Wildcard> open_sides;  // The name of a property.
};

// What any of them picks.
using Selectors = std::vector<Selector>;

}  // namespace belfry::content
