#include "nav/geometry.h"

#include <absl/numeric/int128.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace belfry::nav {

using base::kMaxCoordinate;

namespace {

// Nearly every dividend fits 64 bits, where dividing is several times as fast.
GameDuration Quotient(absl::int128 dividend, int64_t divisor) {
  const auto narrow = static_cast<int64_t>(dividend);
  return GameDuration(narrow == dividend ? narrow / divisor
                                         : static_cast<int64_t>(dividend / divisor));
}

}  // namespace

Box Joined(const Box& box, const Point& point) {
  return {box.space, std::min(box.min_x, point.x), std::min(box.min_y, point.y),
          std::max(box.max_x, point.x), std::max(box.max_y, point.y)};
}

Box Grown(const Box& box, int32_t margin_mm) {
  return {box.space, box.min_x - margin_mm, box.min_y - margin_mm, box.max_x + margin_mm,
          box.max_y + margin_mm};
}

// The bounding box of the ellipse with foci `a` and `b`. The slack is for lengths that were rounded
// leg by leg.
Box BoxAroundAnyWay(const Point& a, const Point& b, int64_t length) {
  const double most = static_cast<double>(length) * 1.01 + 1000;
  const auto extent = [&](double from, double to, double across) {
    const double half = std::sqrt(std::max(0.0, most * most - across * across)) / 2;
    const auto within_the_map = [](double mm) {
      return static_cast<int32_t>(std::clamp<double>(mm, -kMaxCoordinate, kMaxCoordinate));
    };
    return std::pair(within_the_map((from + to) / 2 - half),
                     within_the_map((from + to) / 2 + half));
  };
  const auto [min_x, max_x] = extent(a.x, b.x, b.y - a.y);
  const auto [min_y, max_y] = extent(a.y, b.y, b.x - a.x);
  return {a.space, min_x, min_y, max_x, max_y};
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
  return Quotient(absl::int128(time.count()) * parts, whole);
}

GameDuration ShareRoundedUp(GameDuration time, int64_t parts, int64_t whole) {
  return Quotient(absl::int128(time.count()) * parts + whole - 1, whole);
}

std::optional<Facing> Heading(const Point& from, const Point& to) {
  if (from.x == to.x && from.y == to.y) return std::nullopt;
  const double radians = std::atan2(to.y - from.y, to.x - from.x);
  return static_cast<Facing>((std::lround(radians * 180 / std::numbers::pi) + 360) % 360);
}

}  // namespace belfry::nav
