#pragma once

#include <string>
#include <vector>

#include "content/model/world.h"
#include "ground/geometry.h"
#include "ground/mesh.h"

namespace belfry::content {

// Where a point is in its level's file: `tile (3, 4) of maps/town.tmx`, or for a mesh
// `(1200, 300, 0) mm in maps/keep.glb`.
std::string DescribePosition(const Level& level, const Point& point);

// The area of each island, seen from above, in square millimetres.
std::vector<int64_t> IslandAreas(const ground::Mesh& mesh);

// Explains points that are far from the ground of a level, which must outlive it.
class FarPointHints {
 public:
  explicit FarPointHints(const Level& level);

  // Where the ground is, and the likely mistake. It starts with a semicolon.
  std::string For(const Point& point) const;

 private:
  std::string LikelyCause(const Point& point, const Point& nearest) const;

  const Level& level_;
  ground::Box extent_;
};

}  // namespace belfry::content
