#include "nav/route_builder.h"

#include <cstdlib>
#include <ranges>
#include <span>
#include <vector>

namespace belfry::nav {
namespace {

// How far a route may be above or below the ground.
constexpr int32_t kHeightToleranceMm = 25;

// Whether a walk from `point` needs no step to get to this point of the ground.
bool IsUnderfoot(const Point& ground, const Point& point) {
  return std::abs(ground.x - point.x) <= ground::kToleranceMm &&
         std::abs(ground.y - point.y) <= ground::kToleranceMm &&
         std::abs(ground.z - point.z) <= 4 * kHeightToleranceMm;
}

// Adds those inner points of a line that is straight from above that keep it near the ground, by
// the Douglas-Peucker algorithm.
void AddChangesOfSlope(std::span<const Point> line, Route& route) {
  const Point& first = line.front();
  const auto along = [&](const Point& point) {
    return std::abs(int64_t{point.x} - first.x) + std::abs(int64_t{point.y} - first.y);
  };
  const int64_t length = along(line.back());
  const auto deviation = [&](const Point& point) {
    return std::abs((int64_t{point.z} - first.z) * length -
                    (int64_t{line.back().z} - first.z) * along(point));
  };
  const auto worst = std::ranges::max_element(line, {}, deviation);
  if (deviation(*worst) <= kHeightToleranceMm * length) return;
  AddChangesOfSlope({line.begin(), worst + 1}, route);
  route.Add(*worst);
  AddChangesOfSlope({worst, line.end()}, route);
}

class RouteBuilder {
 public:
  explicit RouteBuilder(const World& world) : world_(world) {}

  Route Build(const pathfinding::Path& path, const End& from, const End& to) && {
    route_.steps.reserve(path.steps.size() + 1);
    if (path.first_access) {
      AddAll(from.approaches[*path.first_access].route.steps);
    } else if (from.terminal.ground) {
      if (!IsUnderfoot(from.terminal.ground->point, from.point)) {
        route_.Add(from.terminal.ground->point);
      }
      corners_ = {*from.terminal.ground};
    }
    pathfinding::NodeIndex last = 0;
    for (const auto& [node, road] : path.steps) {
      if (road) AddRoad(world_.roads[*road], last, node);
      corners_.push_back(world_.network->node(node).position);
      last = node;
    }
    if (path.last_access) {
      AddCorners(true);
      AddAll(std::views::reverse(to.approaches[*path.last_access].route.steps));
    } else if (to.terminal.ground) {
      corners_.push_back(*to.terminal.ground);
      AddCorners(!IsUnderfoot(to.terminal.ground->point, to.point));
    }
    return std::move(route_);
  }

 private:
  void AddAll(const auto& steps) {
    for (const Route::Step& step : steps) route_.Add(step.point);
  }

  void AddRoad(const content::Road& road, MarkerIndex from, MarkerIndex to) {
    AddCorners(true);
    if (from == road.from) {
      for (const Point& point : road.via) route_.Add(point);
    } else {
      for (const Point& point : std::views::reverse(road.via)) route_.Add(point);
    }
    route_.Add(world_.network->node(to).position.point, road.door);
  }

  // Adds the walk across the ground from the first of `corners_`, and clears them.
  void AddCorners(bool with_last) {
    for (size_t from = 0, to = 1; to < corners_.size(); ++to) {
      const Point& corner = corners_[to].point;
      const bool is_last = to + 1 == corners_.size();
      if (!is_last && ground::Turn(corners_[from].point, corner, corners_[to + 1].point) == 0) {
        continue;
      }
      FollowSlope(corners_[from], corner);
      if (with_last || !is_last) route_.Add(corner);
      from = to;
    }
    corners_.clear();
  }

  void FollowSlope(const ground::Position& from, const Point& to) {
    const ground::Mesh& mesh = world_.network->VisibilityIn(to.space)->mesh();
    if (mesh.is_flat()) return;
    std::vector<Point> line = {from.point};
    mesh.Trace(from, to, [&](const ground::Triangle& /*triangle*/, const Point& entered_at) {
      line.push_back(entered_at);
      return true;
    });
    line.push_back(to);
    AddChangesOfSlope(line, route_);
  }

  const World& world_;
  Route route_;
  std::vector<ground::Position> corners_;  // Since the last road.
};

}  // namespace

Route RouteAlong(const pathfinding::Path& path, const End& from, const End& to,
                 const World& world) {
  return RouteBuilder(world).Build(path, from, to);
}

}  // namespace belfry::nav
