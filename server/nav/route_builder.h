#pragma once

#include "nav/route.h"
#include "nav/route_ends.h"
#include "pathfinding/pathfinder.h"

namespace belfry::nav {

// The points of a path between two ends: the bends of its roads, its doors, the corners that it
// turns on the ground, and where the ground's slope changes. It has no steps if the walk is
// straight.
Route RouteAlong(const pathfinding::Path& path, const End& from, const End& to, const World& world);

}  // namespace belfry::nav
