#pragma once

#include <span>

#include "content/level/tiles/open_maps.h"
#include "content/report.h"

namespace belfry::content {

// Warns of the classes and properties in one level's maps that seem to be misspelt, and so have no
// effect. A game has many of its own, so only near misses count.
void WarnOfEditorTypos(std::span<const OpenMap> maps, Report& report);

}  // namespace belfry::content
