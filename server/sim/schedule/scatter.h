#pragma once

#include <cstdint>

#include "sim/types.h"

namespace belfry::sim {

// Where this NPC stands at a place: the marker's point, plus the offset, plus a scatter within the
// radius that stays in the same room, or stays outdoors. The marker's id plays no part, so
// renaming it moves nobody. On a level the offset ends on the nearest ground of the marker's
// island, and the scatter stays where a straight walk from there reaches without entering a gate.
Point ScatteredPoint(uint32_t npc_seed, const content::Marker& marker, const content::Place& place,
                     const World& world);

}  // namespace belfry::sim
