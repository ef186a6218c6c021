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

  // The shortest route between two markers. There must be one.
  std::shared_ptr<const Route> Between(MarkerIndex from, MarkerIndex to) {
    return routes_.Between(from, to);
  }

  void Prefetch(MarkerIndex from, MarkerIndex to) const { routes_.Prefetch(from, to); }

  // The length of the way in the other direction, or 0 if there is none.
  int64_t LengthFrom(const Spot& from, const Footing& to);

 private:
  // A straight piece of a road, or a marker's point.
  struct Piece {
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

  std::optional<Way> FindFromTheRoadside(const Point& from, const Spot& to);
  std::vector<Approach> Approaches(const Point& point, const std::vector<Piece>& pieces,
                                   Direction direction) const;
  std::vector<Piece> NearestPieces(const Point& point, MarkerIndex marker, Direction direction);
  void ForEachPieceOf(Grid::Id id, absl::FunctionRef<void(const Piece&)> visit) const;
  bool HasWay(const Piece& piece, MarkerIndex marker, Direction direction);

  std::shared_ptr<const World> world_;
  ShortestRoutes routes_;
  Grid grid_;  // The markers, and after them the roads.
};

}  // namespace belfry::sim
