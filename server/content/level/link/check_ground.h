#pragma once

#include "content/level/level_draft.h"
#include "content/link/draft.h"
#include "content/model/world.h"
#include "content/report.h"

namespace belfry::content {

// Reports markers that are walled in, and warns of roads through walls and of gates and costs that
// do nothing. The markers of `world` must have been placed without an error.
void CheckGround(const Draft& draft, const LevelsDraft& levels, const World& world, Report& report);

}  // namespace belfry::content
