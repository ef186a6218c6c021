#pragma once

#include <vector>

#include "ground/builder/surface.h"
#include "ground/mesh.h"

namespace belfry::ground {

// Removes each vertex that shapes no wall, slope or change of cost or gates, and flips sides until
// the triangles are Delaunay wherever they lie in one plane. The result is in Hilbert order.
Surface Simplify(Surface surface);

// The same ground from above, as Delaunay triangles between the mesh's vertices that are on a wall
// or on a border of cost or gates. They have their neighbours.
std::vector<Triangle> WithoutInnerVertices(const Mesh& mesh);

}  // namespace belfry::ground
