#pragma once

#include <span>

#include "content/link/draft.h"
#include "content/model/world.h"
#include "content/report.h"

namespace belfry::content {

// Reports loops of leaders, and chains that are too long, over all the routines and variants of the
// world's NPCs and crowds. `world` is linked without an error.
void CheckLeaders(std::span<const RoutineReferences> routines, const World& world, Report& report);

}  // namespace belfry::content
