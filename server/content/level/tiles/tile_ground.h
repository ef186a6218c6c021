#pragma once

#include <span>
#include <vector>

#include "content/level/level_draft.h"
#include "content/level/tiles/open_maps.h"
#include "content/report.h"

namespace belfry::content {

// Adds the floors, walls and costs of the maps of one level, as a GroundDraft for each space.
void AddTileGrounds(std::span<const OpenMap> maps, std::vector<GroundDraft>& grounds,
                    Report& report);

}  // namespace belfry::content
