#pragma once

#include <span>

#include "unit/sim/support/observation.h"

// Measures walks against a world, sharing no code with the router.
namespace belfry::sim {

// Millimetres from `time` to the walk's end. A door joins two spaces, and has no length.
double LengthAfter(std::span<const Waypoint> walk, GameTime time);

// Whether at most two doors lead from one point to the other.
bool AreJoinedByDoors(const World& world, const Point& from, const Point& to);

// Whether the line from one point to the other goes the right way along a road, or stays within
// `yard_mm` of one marker.
bool IsOnTheRoads(const World& world, const Point& from, const Point& to, int32_t yard_mm);

}  // namespace belfry::sim
