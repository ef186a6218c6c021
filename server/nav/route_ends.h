#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "nav/road_index.h"
#include "pathfinding/pathfinder.h"

namespace belfry::nav {

// A set of closed ways, as one Router has interned it. Closure() closes nothing.
using Closure = pathfinding::WaySet;

// The start or the goal of a route, and how it joins the roads and the ground.
struct End {
  Point point;
  pathfinding::Terminal terminal;
  std::vector<Approach> approaches;  // One for each of the terminal's accesses.
  bool is_at_marker = false;         // It is beside a marker that is off the ground.
};

// Works out the ends of routes. Not thread-safe.
class RouteEnds {
 public:
  // Both must outlive this.
  RouteEnds(const World& world, pathfinding::Pathfinder& pathfinder)
      : world_(&world), pathfinder_(pathfinder), roads_(world) {}

  // See Router::Rebind.
  void Rebind(const World& world) {
    world_ = &world;
    roads_.Rebind(world);
  }

  const RoadIndex& roads() const { return roads_; }

  std::pair<End, End> Of(const Origin& from, const Origin& to, Closure closure);

  // Whether a route leads from one marker to another.
  bool HasWay(MarkerIndex from, MarkerIndex to, Closure closure);

  // See Router::NearestOpenSpot.
  std::optional<Spot> NearestOpenSpot(const Origin& from, Closure closure);

  // The ways that are closed to a walk from here: not the gates that it is in.
  Closure ClosedFrom(const std::optional<ground::Position>& start, Closure closure);

 private:
  // Takes the cells from which, or to which, the other end has a way when all are open.
  using CellFilter = absl::FunctionRef<bool(pathfinding::CellIndex)>;

  End At(const Origin& at, Direction direction, Closure closure, CellFilter is_of_use);
  std::optional<ground::Position> GroundAt(const Origin& at) const;
  std::optional<ground::Position> GroundOf(MarkerIndex marker) const;
  std::optional<ground::Position> NearestGround(const Point& point, Closure closure,
                                                CellFilter is_of_use);
  std::optional<ground::Position> NearestGroundOutsideGates(const ground::Position& start,
                                                            Closure closure);
  bool IsClosed(const Segment& segment, Closure closure);

  const World* world_;
  pathfinding::Pathfinder& pathfinder_;
  RoadIndex roads_;
};

}  // namespace belfry::nav
