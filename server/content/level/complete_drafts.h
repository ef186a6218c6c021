#pragma once

#include "content/level/level_draft.h"
#include "content/link/draft.h"
#include "content/report.h"

namespace belfry::content {

// Finishes the markers and gates that depend on a level: turns tiles into points, merges documents
// into the objects that they add to, and gives markers their seats and their level's zone.
void CompleteDrafts(LevelsDraft& levels, Draft& draft, Report& report);

}  // namespace belfry::content
