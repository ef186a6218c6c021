#pragma once

#include "content/level/level_draft.h"
#include "content/link/draft.h"
#include "content/model/world.h"
#include "content/report.h"

namespace belfry::content {

// Moves each end of a door that is in a wall of a tile map, with ground on several sides, to the
// side that is meant. Warns where that cannot be known. It goes before PlaceMarkers.
void ChooseDoorSides(const Draft& draft, const LevelsDraft& levels, World& world, Report& report);

}  // namespace belfry::content
