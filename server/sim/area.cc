#include "sim/area.h"

#include <algorithm>
#include <cmath>

namespace belfry::sim {
namespace {

constexpr Stretch kNothing{1, 0};

Stretch Common(const Stretch& a, const Stretch& b) {
  return {std::max(a.begin, b.begin), std::min(a.end, b.end)};
}

// Where a coordinate that goes from `a` to `b` is between `low` and `high`.
Stretch Within(double a, double b, double low, double high) {
  if (a == b) return a >= low && a <= high ? Stretch() : kNothing;
  const double at_low = (low - a) / (b - a);
  const double at_high = (high - a) / (b - a);
  return {std::min(at_low, at_high), std::max(at_low, at_high)};
}

Stretch Within(const Circle& circle, const Point& a, const Point& b) {
  const double dx = b.x - a.x;
  const double dy = b.y - a.y;
  const double x = circle.center.x - a.x;
  const double y = circle.center.y - a.y;
  const double radius = circle.radius_mm;
  const double length_squared = dx * dx + dy * dy;
  if (length_squared == 0) return x * x + y * y <= radius * radius ? Stretch() : kNothing;
  const double aside = x * dy - y * dx;
  const double room = radius * radius * length_squared - aside * aside;
  if (room < 0) return kNothing;
  const double middle = (x * dx + y * dy) / length_squared;
  const double half = std::sqrt(room) / length_squared;
  return {middle - half, middle + half};
}

}  // namespace

bool Includes(const Area& area, const Person& npc, const Point& position, int32_t margin_mm) {
  if (const auto* circle = std::get_if<Circle>(&area)) {
    const int64_t x = int64_t{position.x} - circle->center.x;
    const int64_t y = int64_t{position.y} - circle->center.y;
    const int64_t radius = int64_t{circle->radius_mm} + margin_mm;
    return position.space == circle->center.space && x * x + y * y <= radius * radius;
  }
  if (const auto* box = std::get_if<Box>(&area)) {
    return Overlap(Grown(*box, margin_mm), BoxAround(position, position));
  }
  const auto* named = std::get_if<NamedNpcs>(&area);
  return named == nullptr || std::ranges::binary_search(named->sorted_ids, npc.id());
}

std::optional<Box> Bounds(const Area& area, int32_t margin_mm) {
  if (const auto* circle = std::get_if<Circle>(&area)) {
    return Grown(BoxAround(circle->center, circle->center), circle->radius_mm + margin_mm);
  }
  if (const auto* box = std::get_if<Box>(&area)) return Grown(*box, margin_mm);
  return std::nullopt;
}

std::optional<Stretch> Crossing(const Area& area, const Point& a, const Point& b,
                                int32_t margin_mm) {
  const std::optional<Box> bounds = Bounds(area, margin_mm);
  if (!bounds || !Overlap(*bounds, BoxAround(a, b))) return std::nullopt;
  const auto* circle = std::get_if<Circle>(&area);
  const Stretch inside = Common(
      Stretch(), circle != nullptr ? Within({circle->center, circle->radius_mm + margin_mm}, a, b)
                                   : Common(Within(a.x, b.x, bounds->min_x, bounds->max_x),
                                            Within(a.y, b.y, bounds->min_y, bounds->max_y)));
  if (inside.begin > inside.end) return std::nullopt;
  return inside;
}

}  // namespace belfry::sim
