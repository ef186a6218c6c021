#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "nav/grid.h"
#include "nav/route.h"

namespace belfry::nav {

// Tolerance: rounding moves a walker off its road's centre line, a little more with each stop.
inline constexpr int64_t kOnTheRoadMm = 50;

// A straight part of a road, or a marker's point.
struct Segment {
  const Point* a;
  const Point* b;
  MarkerIndex marker;         // The one at which the road begins.
  uint32_t index;             // Of `a` among the road's points.
  const content::Road* road;  // Null for a marker.

  int64_t DistanceTo(const Point& point) const {
    return Distance(point, NearestBetween(*a, *b, point));
  }
};

// Which way a walk passes between a point and a marker.
enum class Direction : uint8_t { kToMarker, kFromMarker };

// A way between a point and a marker along at most one road.
struct Approach {
  Route route;  // From beside the point to the marker, whatever the direction.
  MarkerIndex marker = 0;
  Segment segment{};  // The one beside the point.
};

// A spatial index of the roads, and of the markers that are off the ground.
class RoadIndex {
 public:
  // `world` must outlive this.
  explicit RoadIndex(const World& world);

  void Rebind(const World& world) { world_ = &world; }  // See Router::Rebind.

  // The nearest of the segments within `reach_mm` that `accept` takes. There are several at a
  // junction, or where roads overlap.
  std::vector<Segment> Nearest(const Point& point, int64_t reach_mm,
                               absl::FunctionRef<bool(const Segment&)> accept) const;

  // The ways between `point` and the ends of these segments' roads that can be walked in
  // `direction`.
  std::vector<Approach> Approaches(const Point& point, const std::vector<Segment>& segments,
                                   Direction direction) const;

  // The way between two points that keeps to one road, if both segments are of it and it leads that
  // way.
  std::optional<Route> Along(const Point& from, const Segment& first, const Point& to,
                             const Segment& last) const;

 private:
  void ForEachSegmentOf(Grid::Id id, absl::FunctionRef<void(const Segment&)> visit) const;
  std::vector<Point> PointsOf(const content::Road& road) const;

  const World* world_;
  Grid grid_;  // Its ids are the markers, then the roads.
};

}  // namespace belfry::nav
