#include "sim/geometry.h"

#include <absl/numeric/int128.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace belfry::sim {

Box BoxAround(const Point& a, const Point& b) {
  return {a.space, std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x, b.x), std::max(a.y, b.y)};
}

Box Joined(const Box& box, const Point& point) {
  return {box.space, std::min(box.min_x, point.x), std::min(box.min_y, point.y),
          std::max(box.max_x, point.x), std::max(box.max_y, point.y)};
}

Box Grown(const Box& box, int32_t margin_mm) {
  return {box.space, box.min_x - margin_mm, box.min_y - margin_mm, box.max_x + margin_mm,
          box.max_y + margin_mm};
}

bool Overlap(const Box& a, const Box& b) {
  return a.space == b.space && a.min_x <= b.max_x && b.min_x <= a.max_x && a.min_y <= b.max_y &&
         b.min_y <= a.max_y;
}

int64_t Distance(const Point& a, const Point& b) {
  const int64_t x = int64_t{a.x} - b.x;
  const int64_t y = int64_t{a.y} - b.y;
  const int64_t z = int64_t{a.z} - b.z;
  return std::llround(std::sqrt(static_cast<double>(x * x + y * y + z * z)));
}

Point Between(const Point& from, const Point& to, GameDuration elapsed, GameDuration total) {
  if (elapsed >= total) return to;
  const auto along = [&](int32_t a, int32_t b) {
    const double scaled = static_cast<double>(b - a) * static_cast<double>(elapsed.count());
    return a + static_cast<int32_t>(scaled / static_cast<double>(total.count()));
  };
  return {along(from.x, to.x), along(from.y, to.y), along(from.z, to.z), from.space};
}

Point NearestBetween(const Point& a, const Point& b, const Point& point) {
  const auto along = [&](const Point& p) {
    return (int64_t{p.x} - a.x) * (b.x - a.x) + (int64_t{p.y} - a.y) * (b.y - a.y) +
           (int64_t{p.z} - a.z) * (b.z - a.z);
  };
  return Between(a, b, GameDuration(std::max<int64_t>(0, along(point))), GameDuration(along(b)));
}

GameDuration ShareRoundedDown(GameDuration time, int64_t parts, int64_t whole) {
  return GameDuration(static_cast<int64_t>(absl::int128(time.count()) * parts / whole));
}

GameDuration ShareRoundedUp(GameDuration time, int64_t parts, int64_t whole) {
  return GameDuration(
      static_cast<int64_t>((absl::int128(time.count()) * parts + whole - 1) / whole));
}

std::optional<Facing> Heading(const Point& from, const Point& to) {
  if (from.x == to.x && from.y == to.y) return std::nullopt;
  const double radians = std::atan2(to.y - from.y, to.x - from.x);
  return static_cast<Facing>((std::lround(radians * 180 / std::numbers::pi) + 360) % 360);
}

}  // namespace belfry::sim
