#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "nav/route_cache.h"
#include "nav/route_ends.h"

namespace belfry::nav {

// Finds the best open route between any two points, over a world's levels, roads and doors. A route
// depends only on the world and the closed ways, and the rest of it from any point on it is that
// point's own route, but for rounding. A spot may have kNoMarker, as an origin may.
// Not thread-safe, since it caches routes.
class Router {
 public:
  explicit Router(std::shared_ptr<const World> world);

  // Goes on with its caches in a world that has the same map, and lets go of the one that it had.
  void Rebind(std::shared_ptr<const World> world);

  Closure ClosureOf(std::span<const content::ClosableIndex> closed);

  // Unset if there is no way. One who is on a closed road or in a closed gate may leave it at
  // either end. From off the ground and the roads, the first leg goes straight to the nearest that
  // leads to the spot. A detour round a closed way is always Course::kOwn.
  std::optional<Way> Find(const Origin& from, const Spot& to, Closure closure = {});

  // The length of that way. Between spots it is remembered even when the route is not.
  std::optional<int64_t> LengthOfWay(const Origin& from, const Spot& to, Closure closure = {});

  // Whether Find would find one, without a search.
  bool HasWay(const Origin& from, const Spot& to, Closure closure = {});
  bool HasWay(MarkerIndex from, MarkerIndex to, Closure closure = {});

  // Where one who is in a wall, or between places on a closed road or in a closed gate, can wait.
  // Unset for anyone else.
  std::optional<Spot> NearestOpenSpot(const Origin& from, Closure closure) {
    return ends_.NearestOpenSpot(from, closure);
  }

  // The closed ways on the route that is best when all are open, in order. If there are none, Find
  // gives that route.
  std::vector<content::ClosableIndex> ClosedOnBestRoute(const Origin& from, const Spot& to,
                                                        Closure closure);

  // The points of a way whose course is kShortest or kShortestWithDoors. The cache is bounded, so a
  // walk that is looked at should keep the result.
  std::shared_ptr<const Route> BestRoute(const Origin& from, const Spot& to);

  // The points of any way that Find gave. Null for a straight line.
  std::shared_ptr<const Route> RouteOf(const Way& way, const Origin& from, const Spot& to);

  // The markers at which the route takes or leaves a road or a door, and those of its ends.
  std::vector<MarkerIndex> MarkersOn(const Origin& from, const Spot& to, Closure closure = {});

  // The length of the way in the other direction, or 0 if there is none.
  int64_t LengthFrom(const Spot& from, const Origin& to, Closure closure = {});

  void Prefetch(MarkerIndex from, MarkerIndex to) const { cache_.Prefetch(from, to); }

  // An estimate of the searching that it takes to send one of so many NPCs somewhere new. It goes
  // by the searches so far, and by how many routes the NPCs share.
  std::chrono::nanoseconds SearchTimePerNpc(size_t npcs) const;

 private:
  using Key = RouteCache::Key;

  // The result of one search.
  struct Found {
    std::shared_ptr<const Route> route;  // It may have no steps.
    pathfinding::WaySet ways = pathfinding::WaySet::kEmpty;
    std::vector<MarkerIndex> markers;
  };

  bool HasNoObstacles(SpaceIndex space) const;
  bool IsStraight(const Origin& from, const Spot& to) const;
  bool IsSpotNearer(const End& from, const End& to) const;
  const RouteCache::Summary* Summarise(Key key);
  bool NeedsDetour(Key key, const RouteCache::Summary& usual, Closure closure);
  int64_t LengthWithEnds(const Origin& from, Key key, int64_t length, const Spot& to) const;
  std::shared_ptr<const Route> CachedRoute(Key key, Closure closure);
  std::shared_ptr<const Route> CachedRoute(const RouteCache::Query& query);
  std::optional<Found> Search(const Origin& from, const Origin& to, Closure closure);
  void TryOneRoad(const End& from, const End& to, std::optional<Found>& best) const;

  std::shared_ptr<const World> world_;
  pathfinding::Pathfinder pathfinder_;
  RouteEnds ends_;
  RouteCache cache_;

  // The route that was last summarised, since its points are often asked for next.
  struct Summarised {
    RouteCache::Query query;
    std::shared_ptr<const Route> route;
  } last_summarised_;

  uint64_t searches_ = 0;
};

}  // namespace belfry::nav
