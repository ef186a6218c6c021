#include "belfry/types.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace belfry {
namespace {

// None for a door, or for a leg that goes straight up or down.
std::optional<int32_t> Heading(const Waypoint& from, const Waypoint& to) {
  const double x = 1.0 * to.position.x - from.position.x;
  const double y = 1.0 * to.position.y - from.position.y;
  if (from.time == to.time || (x == 0 && y == 0)) return std::nullopt;
  return static_cast<int32_t>((std::lround(std::atan2(y, x) * 180 / std::numbers::pi) + 360) % 360);
}

}  // namespace

double HourOf(GameTime time) {
  using Hours = std::chrono::duration<double, std::ratio<3600>>;
  return Hours(time - std::chrono::floor<std::chrono::days>(time)).count();
}

// Linear interpolation, with exactly the arithmetic that Walk in npc.proto prescribes.
Point Npc::PositionAt(GameTime time) const {
  if (walk.empty()) return last_position;
  const auto next = std::ranges::upper_bound(walk, time, {}, &Waypoint::time);
  if (next == walk.begin()) return walk.front().position;
  if (next == walk.end()) return walk.back().position;

  const Waypoint& last = *std::prev(next);
  const auto elapsed = static_cast<double>((time - last.time).count());
  const auto duration = static_cast<double>((next->time - last.time).count());
  Point point = last.position;
  for (int32_t Point::* axis : {&Point::x, &Point::y, &Point::z}) {
    point.*axis += static_cast<int32_t>((next->position.*axis - point.*axis) * elapsed / duration);
  }
  return point;
}

int32_t Npc::FacingAt(GameTime time) const {
  if (walk.size() < 2) return facing_deg;
  auto leg_end =
      std::ranges::upper_bound(walk.begin() + 1, walk.end() - 1, time, {}, &Waypoint::time);
  for (; leg_end != walk.begin(); --leg_end) {
    if (const auto heading = Heading(*std::prev(leg_end), *leg_end)) return *heading;
  }
  return facing_deg;
}

}  // namespace belfry
