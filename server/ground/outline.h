#pragma once

#include <cstdint>
#include <vector>

namespace belfry::ground {

// Millimetres, seen from above.
struct Corner {
  int32_t x = 0;
  int32_t y = 0;

  bool operator==(const Corner&) const = default;
};

// A polygon in either winding order. It may be concave, and may touch or cross itself.
using Outline = std::vector<Corner>;

}  // namespace belfry::ground
