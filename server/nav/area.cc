#include "nav/area.h"

#include <algorithm>
#include <cmath>

namespace belfry::nav {
namespace {

constexpr Stretch kEmptyStretch{1, 0};

Stretch Intersection(const Stretch& a, const Stretch& b) {
  return {std::max(a.begin, b.begin), std::min(a.end, b.end)};
}

// The stretch over which a coordinate that goes from `a` to `b` is between `low` and `high`.
Stretch Within(double a, double b, double low, double high) {
  if (a == b) return a >= low && a <= high ? Stretch() : kEmptyStretch;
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
  if (length_squared == 0) return x * x + y * y <= radius * radius ? Stretch() : kEmptyStretch;
  const double cross = x * dy - y * dx;
  const double discriminant = radius * radius * length_squared - cross * cross;
  if (discriminant < 0) return kEmptyStretch;
  const double middle = (x * dx + y * dy) / length_squared;
  const double half = std::sqrt(discriminant) / length_squared;
  return {middle - half, middle + half};
}

}  // namespace

bool Includes(const Area& area, const content::Person& npc, const Point& position,
              int32_t margin_mm) {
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
  const Stretch inside = Intersection(
      Stretch(), circle != nullptr ? Within({circle->center, circle->radius_mm + margin_mm}, a, b)
                                   : Intersection(Within(a.x, b.x, bounds->min_x, bounds->max_x),
                                                  Within(a.y, b.y, bounds->min_y, bounds->max_y)));
  if (inside.begin > inside.end) return std::nullopt;
  return inside;
}

}  // namespace belfry::nav
