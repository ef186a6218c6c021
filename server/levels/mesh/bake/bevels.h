#pragma once

#include <recastnavigation/Recast.h>

namespace belfry::levels::bake {

// Makes a steep strip walkable if it has ground on both sides and rises by no more than `step`
// layers, as a bevelled kerb does. Recast takes only an upright one for a step. `max_width` is in
// cells.
void MakeBevelsWalkable(rcHeightfield& solid, int step, int max_width);

}  // namespace belfry::levels::bake
