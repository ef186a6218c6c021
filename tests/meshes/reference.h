#pragma once

#include <span>
#include <vector>

#include "base/point.h"
#include "levels/mesh/geometry.h"

// Walks that are known to be possible, found without Belfry's baker or its mesh builder.
namespace belfry::test {

struct KnownWalk {
  base::Point from;
  base::Point to;
  double length_mm = 0;  // From above. 0 if it is not known.
};

// Detour's, on what Recast's usual steps bake of the middle 200 m for a slightly larger agent.
std::vector<KnownWalk> WalksOfDetour(std::span<const levels::Facet> facets, size_t count);

// Between the centres of faces that are joined by way of equal sides.
std::vector<KnownWalk> WalksOnNavmesh(std::span<const levels::Facet> facets, size_t count);

}  // namespace belfry::test
