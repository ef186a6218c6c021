#pragma once

#include <cstdint>

namespace belfry::base {

// A position in a World's list of spaces.
using SpaceIndex = uint32_t;

// Every coordinate, a spot's too, is within this many millimetres of the origin.
inline constexpr int32_t kMaxCoordinate = 500'000'000;

// Millimetres, z up.
struct Point {
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;
  SpaceIndex space = 0;

  bool operator==(const Point&) const = default;
};

}  // namespace belfry::base
