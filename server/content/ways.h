#pragma once

#include "content/draft.h"
#include "content/regions.h"
#include "content/report.h"
#include "content/world.h"

namespace belfry::content {

// Reports each routine and NPC that goes to markers of more than one region. `world` is `draft`,
// linked without an error.
void CheckWays(const Draft& draft, const World& world, const Regions& regions, Report& report);

}  // namespace belfry::content
