#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "content/model/world.h"

namespace belfry::content {

// Reachability between markers, with every way open. A region is a strongly connected component of
// the graph of roads and of the islands of levels. In a world without roads, a space with no level
// is one island.
class Regions {
 public:
  // `world` must outlive it.
  explicit Regions(const World& world);

  // As Marker::region.
  uint32_t Of(MarkerIndex marker) const { return regions_[marker]; }

  // `no way from "a" to "b": ` and the cause, for two markers of different regions.
  std::string DescribeGap(MarkerIndex a, MarkerIndex b) const;

 private:
  std::string Cause(MarkerIndex from, MarkerIndex to) const;
  std::string PositionsInLevels(MarkerIndex from, MarkerIndex to) const;

  const World& world_;
  std::vector<uint32_t> regions_;
  std::vector<uint32_t> weak_components_;  // Weakly connected components: one-way is ignored.
  std::vector<uint32_t>
      space_components_;  // By space: its connected component, with doors as edges.
  std::vector<bool> has_road_;
};

}  // namespace belfry::content
