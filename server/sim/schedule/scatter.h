#pragma once

#include <cstdint>

#include "sim/types.h"

namespace belfry::sim {

// Where this NPC stands at a place: the marker's point, plus the offset, plus a scatter within the
// radius that stays in the same room, or stays outdoors. The marker's id plays no part, so
// renaming it moves nobody.
Point ScatteredPoint(uint32_t npc_seed, const Point& marker, const content::Place& place,
                     const content::Rooms& rooms);

}  // namespace belfry::sim
