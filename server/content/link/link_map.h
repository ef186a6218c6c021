#pragma once

#include "content/level/level_draft.h"
#include "content/link/draft.h"
#include "content/link/scope.h"
#include "content/model/world.h"

namespace belfry::content {

// Adds the drafts' markers, spaces, gates, roads and rooms to `world`. It leaves the regions unset.
void LinkMap(const Draft& draft, LevelsDraft& levels, Scope& scope, World& world);

}  // namespace belfry::content
