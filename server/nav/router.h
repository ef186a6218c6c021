#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "nav/grid.h"
#include "nav/shortest_routes.h"

namespace belfry::nav {

// Pathfinding from any point to a spot, over the roads if the world has any.
// Not thread-safe, since it caches routes.
class Router {
 public:
  explicit Router(std::shared_ptr<const World> world);

  // Unset if there is no way.
  std::optional<Way> Find(const Origin& from, const Spot& to);

  // The shortest route between two markers. There must be one.
  std::shared_ptr<const Route> Between(MarkerIndex from, MarkerIndex to) {
    return routes_.Between(from, to);
  }

  void Prefetch(MarkerIndex from, MarkerIndex to) const { routes_.Prefetch(from, to); }

  // The length of the way in the other direction, or 0 if there is none.
  int64_t LengthFrom(const Spot& from, const Origin& to);

 private:
  // A straight segment of a road, or a marker's point.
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

  // A way between a point and a marker along at most one road.
  struct Approach {
    Route route;  // From beside the point to the marker.
    MarkerIndex marker;
  };
  enum class Direction : uint8_t { kToMarker, kFromMarker };

  std::optional<Way> FindViaNearestRoad(const Point& from, const Spot& to);
  std::vector<Approach> Approaches(const Point& point, const std::vector<Segment>& segments,
                                   Direction direction) const;
  std::vector<Segment> NearestSegments(const Point& point, MarkerIndex marker, Direction direction);
  void ForEachSegmentOf(Grid::Id id, absl::FunctionRef<void(const Segment&)> visit) const;
  bool HasWay(const Segment& segment, MarkerIndex marker, Direction direction);

  std::shared_ptr<const World> world_;
  ShortestRoutes routes_;
  Grid grid_;  // Spatial index. Its ids are the markers, then the roads.
};

}  // namespace belfry::nav
