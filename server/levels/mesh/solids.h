#pragma once

#include <span>

#include "ground/box_tree.h"
#include "ground/mesh.h"
#include "levels/mesh/geometry.h"

namespace belfry::levels {

// Tells the inside of a level's solids from its rooms, by which way the facets face.
class Solids {
 public:
  // `facets` must outlive it.
  explicit Solids(std::span<const Facet> facets);

  // Whether there is a facet above the point and on each of its four sides, and it is behind most
  // of those five. So a solid may lack a bottom, and may be sunk into a wall or a ceiling.
  bool Contain(const ground::Vertex& point) const;

 private:
  std::span<const Facet> facets_;
  ground::BoxTree index_;
};

}  // namespace belfry::levels
