#pragma once

#include <span>

#include "content/level/tiles/open_maps.h"
#include "content/report.h"

namespace belfry::content {

// Reports what a level's document names and its maps lack, and the missing tilesets and templates
// that it needs. `maps` are all of that level's, and at least one.
void CheckRulesAgainstMaps(std::span<const OpenMap> maps, Report& report);

}  // namespace belfry::content
