#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/geometry.h"

namespace belfry::sim {

struct Circle {
  Point center;
  int32_t radius_mm = 0;
};

struct NamedNpcs {
  std::vector<std::string> sorted_ids;
};

struct Everything {};

// Some NPCs, by where or who they are. Height does not count.
using Area = std::variant<Circle, Box, NamedNpcs, Everything>;

// Whether the NPC is in the area, or at most `margin_mm` beyond its edge.
bool Includes(const Area& area, const Person& npc, const Point& position, int32_t margin_mm = 0);

// The ground outside which that is never so. Unset if position does not matter.
std::optional<Box> Bounds(const Area& area, int32_t margin_mm = 0);

// A part of a straight line, in fractions of the whole.
struct Stretch {
  double begin = 0;
  double end = 1;
};

// The part of the line from `a` to `b` that the area includes. Unset if it has none, or if position
// does not matter.
std::optional<Stretch> Crossing(const Area& area, const Point& a, const Point& b,
                                int32_t margin_mm = 0);

}  // namespace belfry::sim
