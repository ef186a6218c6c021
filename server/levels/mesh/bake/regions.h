#pragma once

#include <recastnavigation/Recast.h>

// These take the place of Recast's own partitioning and detail mesh, which can leave overlaps and
// gaps, and of which one overruns its buffer in a building of many storeys.
namespace belfry::levels::bake {

// Clears each island of fewer than `min_cells` that does not reach the border.
void RemoveSmallIslands(rcCompactHeightfield& field, int border, int min_cells);

// Divides the ground into regions that have one surface and no holes, do not lie above themselves,
// and meet in straight lines. Each is planar within `tolerance` layers, or at most 8 cells square.
// Returns false if there are more than Recast can number.
bool BuildPlanarRegions(rcCompactHeightfield& field, int border, int tolerance);

}  // namespace belfry::levels::bake
