#include "unit/sim/support/walk_geometry.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace belfry::sim {
namespace {

// An NPC this near a road counts as on it, with a little more for rounding.
constexpr double kVergeMm = 60;

double Length(const Point& a, const Point& b) {
  return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

bool IsBeside(const Point& a, const Point& b, const Point& point) {
  const double x = b.x - a.x;
  const double y = b.y - a.y;
  const double z = b.z - a.z;
  const double dot = (point.x - a.x) * x + (point.y - a.y) * y + (point.z - a.z) * z;
  const double part = a == b ? 0 : std::clamp(dot / (x * x + y * y + z * z), 0.0, 1.0);
  return point.space == a.space && std::hypot(a.x + part * x - point.x, a.y + part * y - point.y,
                                              a.z + part * z - point.z) <= kVergeMm;
}

}  // namespace

bool IsAlong(const World& world, const content::Road& road, const Point& from, const Point& to) {
  Point a = world.markers[road.from].at;
  for (size_t i = 0; i <= road.via.size(); ++i) {
    const Point b = i < road.via.size() ? road.via[i] : world.markers[road.to].at;
    const bool right_way = !road.one_way || Length(to, b) <= Length(from, b) + kVergeMm;
    if (right_way && IsBeside(a, b, from) && IsBeside(a, b, to)) return true;
    a = b;
  }
  return false;
}

double LengthAfter(std::span<const Waypoint> walk, GameTime time) {
  double length = 0;
  for (size_t i = 1; i < walk.size(); ++i) {
    const auto& [begun, from] = walk[i - 1];
    const auto& [ended, to] = walk[i];
    if (ended <= time || from.space != to.space) continue;
    const double part = begun >= time ? 1 : 1.0 * (ended - time) / (ended - begun);
    length += part * Length(from, to);
  }
  return length;
}

bool AreJoinedByDoors(const World& world, const Point& from, const Point& to, RoadFilter may_use) {
  std::vector<Point> reached = {from};
  const auto lead = [&](const Point& a, const Point& b) {
    if (std::ranges::count(reached, a) > 0) reached.push_back(b);
  };
  for (int doors = 0; doors < 2; ++doors) {
    for (const content::Road& road : world.roads) {
      if (!road.door || !may_use(road)) continue;
      lead(world.markers[road.from].at, world.markers[road.to].at);
      if (!road.one_way) lead(world.markers[road.to].at, world.markers[road.from].at);
    }
  }
  return std::ranges::count(reached, to) > 0;
}

bool IsOnTheRoads(const World& world, const Point& from, const Point& to, int32_t yard_mm,
                  RoadFilter may_use) {
  const auto is_in_yard = [&](const content::Marker& marker) {
    return marker.at.space == from.space && Length(marker.at, from) <= yard_mm &&
           Length(marker.at, to) <= yard_mm;
  };
  const auto is_along = [&](const content::Road& road) {
    return !road.door && IsAlong(world, road, from, to) && may_use(road);
  };
  return std::ranges::any_of(world.markers, is_in_yard) ||
         std::ranges::any_of(world.roads, is_along);
}

}  // namespace belfry::sim
