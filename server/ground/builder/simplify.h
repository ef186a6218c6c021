#pragma once

#include "ground/builder/surface.h"

namespace belfry::ground {

// Removes each vertex that shapes no wall, slope or change of cost or gates, and flips sides until
// the triangles are Delaunay wherever they lie in one plane. The result is in Hilbert order.
Surface Simplify(Surface surface);

}  // namespace belfry::ground
