#pragma once

#include <string_view>

#include "sim/types.h"

namespace belfry::sim {

// Where this NPC stands at a place: the marker's point, plus the offset, plus a scatter within the
// radius. The marker's id plays no part, so renaming it moves nobody.
Point ScatteredPoint(std::string_view npc_id, const Point& marker, const content::Place& place);

}  // namespace belfry::sim
