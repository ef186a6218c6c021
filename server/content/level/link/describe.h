#pragma once

#include <string>
#include <vector>

#include "content/model/world.h"
#include "ground/mesh.h"

namespace belfry::content {

// Where a point is in its level's file: `tile (3, 4) of maps/town.tmx`, or for a mesh
// `(1200, 300, 0) mm in maps/keep.glb`.
std::string DescribePosition(const Level& level, const Point& point);

// The area of each island, seen from above, in square millimetres.
std::vector<int64_t> IslandAreas(const ground::Mesh& mesh);

}  // namespace belfry::content
