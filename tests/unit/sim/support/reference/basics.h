#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>

#include "content/model/world.h"

// Times in the reference model are milliseconds since d1 00:00.
namespace belfry::reference {

using base::Point;
using content::MarkerIndex;
using content::Mode;
using content::State;
using content::TalkPolicy;

inline constexpr int64_t kMinute = 60'000;
inline constexpr int64_t kDay = kMinute * 60 * 24;
inline constexpr int64_t kNever = std::numeric_limits<int64_t>::max();
inline constexpr int64_t kLongAgo = std::numeric_limits<int64_t>::min();

struct Spot {
  MarkerIndex marker = 0;
  Point point;

  bool operator==(const Spot&) const = default;
};

inline int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

inline int64_t Length(const Point& a, const Point& b) {
  return std::llround(std::hypot(a.x - b.x, a.y - b.y, a.z - b.z));
}

// For what the model takes from the simulation, and can only check.
inline void Require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

}  // namespace belfry::reference
