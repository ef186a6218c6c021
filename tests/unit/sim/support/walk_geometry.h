#pragma once

#include <absl/functional/function_ref.h>

#include <span>

#include "unit/sim/support/observation.h"

// Measures walks against a world, sharing no code with the router.
namespace belfry::sim {

// Millimetres from `time` to the walk's end. A door joins two spaces, and has no length.
double LengthAfter(std::span<const Waypoint> walk, GameTime time);

using RoadFilter = absl::FunctionRef<bool(const content::Road&)>;

// Whether at most two doors lead from one point to the other.
bool AreJoinedByDoors(const World& world, const Point& from, const Point& to, RoadFilter may_use);

// Whether the line from one point to the other goes the right way along this road.
bool IsAlong(const World& world, const content::Road& road, const Point& from, const Point& to);

// Whether the line from one point to the other is along a road, or stays within `yard_mm` of one
// marker.
bool IsOnTheRoads(const World& world, const Point& from, const Point& to, int32_t yard_mm,
                  RoadFilter may_use);

}  // namespace belfry::sim
