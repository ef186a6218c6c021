#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "nav/geometry.h"

namespace belfry::nav {

// The points that a walk passes between its beginning and its end. Off a level, NPCs share the
// route between two markers, whatever their spots there.
struct Route {
  struct Step {
    Point point;
    bool door = false;  // Reached through a door, instantly.
    int64_t along = 0;  // Millimetres from the first step.
  };

  void Add(const Point& point, bool door = false) {
    if (steps.empty()) {
      steps.push_back({point});
    } else if (door || point != steps.back().point) {
      const int64_t length = door ? 0 : Distance(steps.back().point, point);
      steps.push_back({point, door, steps.back().along + length});
    }
  }

  std::vector<Step> steps;
};

// The length of a walk along `route`, which is null for a straight line.
inline int64_t LengthOf(const Point& from, const Route* route, const Point& to) {
  if (route == nullptr) return Distance(from, to);
  const Route::Step& last = route->steps.back();
  return Distance(from, route->steps.front().point) + last.along + Distance(last.point, to);
}

// Which route a walk takes.
enum class Course : uint8_t {
  kStraight,  // None.
  kShortest,  // The best route from its origin to its goal when every way is open.
  kShortestWithDoors,
  kOwn,
};

// The result of pathfinding: a length in millimetres, and which route to take.
struct Way {
  int64_t length = 0;
  Course course = Course::kStraight;
  std::shared_ptr<const Route> own_route;
};

// `route` is null for a straight line.
inline Way WayAlong(std::shared_ptr<const Route> route) {
  return {.course = route == nullptr ? Course::kStraight : Course::kOwn,
          .own_route = std::move(route)};
}

}  // namespace belfry::nav
