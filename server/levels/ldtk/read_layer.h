#pragma once

#include "levels/ldtk/definitions.h"
#include "levels/tile_map.h"
#include "levels/tree/budget.h"
#include "levels/tree/tree.h"

namespace belfry::levels::ldtk {

// One of a level's "layerInstances".
Layer ReadLayer(const Node& node, const Definitions& definitions, Budget& budget);

// The fields of a level or an entity. `cells` takes the grid of their points to the plane.
Properties ReadFields(const Node& owner, const Transform& cells);

}  // namespace belfry::levels::ldtk
