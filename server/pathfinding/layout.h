#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "ground/mesh.h"
#include "pathfinding/graph.h"

namespace belfry::pathfinding {

// What a Network is built from.
struct Layout {
  struct Road {
    NodeIndex from = 0;  // These index `markers`.
    NodeIndex to = 0;
    int64_t length = 0;
    bool one_way = false;
    std::optional<WayIndex> way;  // Set if it can close.
  };

  std::vector<ground::Position> markers;  // With no triangle where one is off the ground.
  std::vector<Road> roads;
  std::vector<std::shared_ptr<const ground::Mesh>> meshes;  // By space. Null where there is none.
};

}  // namespace belfry::pathfinding
