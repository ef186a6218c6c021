#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <vector>

#include "ground/builder/surface.h"
#include "ground/mesh.h"

namespace belfry::ground {

// By height: the triangles to cut at that height.
using Contours = std::map<int32_t, std::vector<TriangleIndex>>;

// Splits triangles so that each piece is wholly on one side of their contour lines. Neighbours are
// split at the same points, so it leaves no crack. A sliver that has no room for a point stays
// whole.
absl::StatusOr<Surface> CutAlongContours(Surface surface, const Contours& contours);

}  // namespace belfry::ground
