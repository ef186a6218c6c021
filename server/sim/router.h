#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/grid.h"
#include "sim/shortest_routes.h"

namespace belfry::sim {

// Finds the way from anywhere to a spot. Not thread-safe, since it remembers routes.
class Router {
 public:
  explicit Router(std::shared_ptr<const World> world);

  // Unset if there is no way.
  std::optional<Way> Find(const Footing& from, const Spot& to);

  // The length of the way in the other direction, or 0 if there is none.
  int64_t LengthFrom(const Spot& from, const Footing& to);

 private:
  // A straight piece of a road, or a marker's point.
  struct Piece {
    Point a;
    Point b;
    MarkerIndex marker;         // The one at which the road begins.
    const content::Road* road;  // Null for a marker.
    size_t index;               // Of `a` among the road's points.

    int64_t DistanceTo(const Point& point) const {
      return Distance(point, NearestBetween(a, b, point));
    }
  };

  // A way between a point and a marker along at most one road.
  struct Approach {
    Route route;  // From beside the point to the marker.
    MarkerIndex marker;
  };
  enum class Direction : uint8_t { kToMarker, kFromMarker };

  std::vector<Approach> Approaches(const Point& point, const std::vector<const Piece*>& pieces,
                                   Direction direction) const;
  std::vector<const Piece*> NearestPieces(const Point& point, MarkerIndex marker,
                                          Direction direction);
  bool HasWay(const Piece& piece, MarkerIndex marker, Direction direction);

  std::shared_ptr<const World> world_;
  ShortestRoutes routes_;
  std::vector<Piece> pieces_;
  Grid grid_;
};

}  // namespace belfry::sim
