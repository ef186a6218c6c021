#pragma once

#include <cmath>
#include <cstdint>

#include "base/point.h"

namespace belfry::base {

// In three dimensions, to the nearest millimetre.
inline int64_t Distance(const Point& a, const Point& b) {
  const int64_t x = int64_t{a.x} - b.x;
  const int64_t y = int64_t{a.y} - b.y;
  const int64_t z = int64_t{a.z} - b.z;
  // As llround, without the cost of its call.
  return static_cast<int64_t>(std::sqrt(static_cast<double>(x * x + y * y + z * z)) * 2 + 1) / 2;
}

}  // namespace belfry::base
