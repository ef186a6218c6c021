#pragma once

#include <vector>

#include "ground/mesh.h"

namespace belfry::ground {

// A mesh in the making. Its triangles have no neighbours or islands yet.
struct Surface {
  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;
};

}  // namespace belfry::ground
