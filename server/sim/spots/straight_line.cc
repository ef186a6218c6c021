#include "sim/spots/straight_line.h"

#include <memory>
#include <utility>

namespace belfry::sim {

Footing FootingAt(const World& world, const Point& point) {
  const content::Level* level = world.LevelOf(point.space);
  return level == nullptr ? Footing{point} : level->mesh->Locate(point).value_or(Footing{point});
}

std::optional<Footing> WalkStraight(const World& world, const Footing& from, const Point& to) {
  if (!IsOnGround(from)) return Footing{to};
  const ground::Mesh& mesh = *world.LevelOf(from.point.space)->mesh;
  return mesh.Trace(from, to, [&](const ground::Triangle& next, const Point& /*entry*/) {
    return next.gates == mesh.triangles()[from.triangle].gates;
  });
}

bool CanWalkStraight(const World& world, const Footing& from, const Point& to) {
  if (from.point.space != to.space) return false;
  const std::optional<Footing> end = WalkStraight(world, from, to);
  return end && IsOnSameStorey(end->point, to);
}

bool StaysOnGround(const World& world, const Point& from, const Point& to) {
  const content::Level* level = world.LevelOf(from.space);
  if (level == nullptr) return true;
  const std::optional<Footing> start = level->mesh->Locate(from);
  return start && level->mesh->Trace(*start, to, [](const auto&, const auto&) { return true; });
}

std::vector<Point> PointsOverSlopes(const World& world, const Point& from, const Point& to) {
  const content::Level* level = world.LevelOf(from.space);
  if (level == nullptr || level->mesh->is_flat()) return {};
  const std::optional<Footing> start = level->mesh->Locate(from);
  std::vector<Point> points;
  const auto add = [&](const ground::Triangle& /*next*/, const Point& entry) {
    points.push_back(entry);
    return true;
  };
  if (!start || !level->mesh->Trace(*start, to, add)) points.clear();
  return points;
}

Way StraightWay(const World& world, const Point& from, const Point& to) {
  const std::vector<Point> points = PointsOverSlopes(world, from, to);
  if (points.empty()) return {nav::Distance(from, to)};
  auto route = std::make_shared<Route>();
  for (const Point& point : points) route->Add(point);
  return {nav::LengthOf(from, route.get(), to), Course::kOwn, std::move(route)};
}

}  // namespace belfry::sim
