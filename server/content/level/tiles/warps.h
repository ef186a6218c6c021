#pragma once

#include "content/level/tiles/door_ends.h"
#include "content/level/tiles/open_maps.h"
#include "content/report.h"

namespace belfry::content {

// Adds the doors for each level's "warps" and "doors". Unless `has_all_maps`, a map that is not
// among `maps` is not reported, since it may be in a level that could not be read.
void AddWarpsAndDoors(const OpenMaps& maps, bool has_all_maps, DoorEnds& door_ends, Report& report);

}  // namespace belfry::content
