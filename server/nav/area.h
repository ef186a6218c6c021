#pragma once

#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "content/model/person.h"
#include "nav/geometry.h"

namespace belfry::nav {

struct Circle {
  Point center;
  int32_t radius_mm = 0;
};

struct NamedNpcs {
  std::vector<std::string> sorted_ids;
};

struct Everything {};

// Selects NPCs by position or by id. Height is ignored.
using Area = std::variant<Circle, Box, NamedNpcs, Everything>;

// The space of an area whose own is not in the world, or not yet.
inline constexpr SpaceIndex kNowhere = std::numeric_limits<SpaceIndex>::max();

// An area of interest as a client gave it.
struct Interest {
  Area area;
  std::string space;  // The name of a circle's or a box's, which a reload may yet add to the world.
};

// Whether the NPC is in the area, or at most `margin_mm` beyond its edge.
bool Includes(const Area& area, const content::Person& npc, const Point& position,
              int32_t margin_mm = 0);

// A walker's position is rounded, and so may be this far from its walk.
inline constexpr int32_t kRoundingMm = 3;

// The area's bounding box, with the margin. Unset if position does not matter.
std::optional<Box> Bounds(const Area& area, int32_t margin_mm = 0);

// A part of a straight line, in fractions of the whole.
struct Stretch {
  double begin = 0;
  double end = 1;
};

// Clips the segment from `a` to `b` to the area. Unset if no part is inside, or if position does
// not matter.
std::optional<Stretch> Crossing(const Area& area, const Point& a, const Point& b,
                                int32_t margin_mm = 0);

}  // namespace belfry::nav
