#pragma once

#include <cstdint>

#include "sim/spots/straight_line.h"

namespace belfry::sim {

// The marker's point plus the offset. On a level the offset ends on the nearest ground of the
// marker's island.
Footing MiddleOf(const World& world, const content::Marker& marker, const content::Place& place);

// Where this NPC stands at a place: its middle, plus a scatter within the radius that stays in the
// same room, or stays outdoors. The marker's id plays no part, so renaming it moves nobody. On a
// level the scatter stays where a straight walk from the middle reaches without entering a gate.
Point ScatteredPoint(uint32_t npc_seed, const content::Marker& marker, const content::Place& place,
                     const World& world);

}  // namespace belfry::sim
