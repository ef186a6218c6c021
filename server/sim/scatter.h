#pragma once

#include <cstdint>

#include "sim/types.h"

namespace belfry::sim {

// Where this NPC stands at a place: the marker's point, plus the offset, plus a scatter within the
// radius. The marker's id plays no part, so renaming it moves nobody.
Point ScatteredPoint(uint32_t npc_seed, const Point& marker, const content::Place& place);

}  // namespace belfry::sim
