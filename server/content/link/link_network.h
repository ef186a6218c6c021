#pragma once

#include "content/model/world.h"
#include "content/report.h"

namespace belfry::content {

// Builds the graph of the world's levels and roads, in which routes are found.
void LinkNetwork(World& world, Report& report);

}  // namespace belfry::content
