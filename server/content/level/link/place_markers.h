#pragma once

#include "content/level/level_draft.h"
#include "content/link/draft.h"
#include "content/model/world.h"
#include "content/report.h"

namespace belfry::content {

// Puts the markers and seats of each space with a level on its ground, and reports those that are
// off it. A level that is a mesh then loses the islands that have no marker, such as the tops of
// its tables. `world` is what the drafts were linked to, with its levels built.
void PlaceMarkers(const Draft& draft, const LevelsDraft& levels, World& world, Report& report);

}  // namespace belfry::content
