#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "levels/tile_map.h"
#include "levels/tree/budget.h"
#include "levels/tree/tree.h"

namespace belfry::levels::ldtk {

// What the levels of a project share.
struct Definitions {
  // The side of a tile of the plane: the project's default grid size or, if no layer has that, the
  // grid size of the first IntGrid layer, or else of the first layer.
  int32_t tile_pixels = 0;
  std::vector<std::shared_ptr<const Tileset>> tilesets;
  std::map<int32_t, uint16_t> tileset_by_uid;
  std::map<int32_t, std::map<int32_t, ValueDefinition>> values_by_layer_uid;
};

Definitions ReadDefinitions(const Node& project, Budget& budget);

// The member `key`, which identifies a definition. -1 if there is none.
int32_t ReadUid(const Node& node, std::string_view key);

}  // namespace belfry::levels::ldtk
