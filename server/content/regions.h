#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "content/world.h"

namespace belfry::content {

// Which of a world's markers have a way to each other, and why the others have none.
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

  const World& world_;
  std::vector<uint32_t> regions_;
  std::vector<uint32_t> networks_;   // As regions would be if no road were one-way.
  std::vector<uint32_t> complexes_;  // Of each space. Those that doors join have the same.
  std::vector<bool> has_road_;
};

}  // namespace belfry::content
