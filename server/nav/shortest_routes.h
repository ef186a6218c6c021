#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "nav/route.h"

namespace belfry::nav {

// The points of a road, from one marker's to the other's.
std::vector<Point> PointsOf(const World& world, const content::Road& road);

// Shortest paths over a world's road graph: Dijkstra's algorithm with a route cache. A route
// depends only on the world, and its suffix from any marker on it is that marker's own route.
// Not thread-safe.
class ShortestRoutes {
 public:
  // All that a timetable needs of a route, in a fiftieth of the memory.
  struct Summary {
    int64_t length : 63 = 0;
    bool has_door : 1 = false;
  };

  // `world` must outlive this.
  explicit ShortestRoutes(const World& world);

  // Whether there is a route, though perhaps none back.
  bool IsReachable(MarkerIndex from, MarkerIndex to);

  // Unset if there is none.
  std::optional<Summary> Summarise(MarkerIndex from, MarkerIndex to);
  void Prefetch(MarkerIndex from, MarkerIndex to) const;

  // There must be one.
  std::shared_ptr<const Route> Between(MarkerIndex from, MarkerIndex to);

 private:
  using Ends = uint64_t;

  // A directed edge: a road in one direction.
  struct Link {
    MarkerIndex from;
    MarkerIndex to;
    const content::Road* road;
    int64_t length;
  };

  // The tentative distance from a marker to the search's target, and the first edge of that path.
  struct Best {
    int64_t length = std::numeric_limits<int64_t>::max();
    const Link* first = nullptr;
  };

  absl::flat_hash_set<uint32_t> RegionsLeadingTo(uint32_t region) const;
  void Search(MarkerIndex from, MarkerIndex to);
  void AppendLink(const Link& link, Route& route) const;

  const World& world_;
  std::vector<Link> links_;           // In order of `to`.
  std::vector<uint32_t> first_into_;  // Offsets into links_ (CSR), with an end sentinel.
  absl::flat_hash_map<uint32_t, std::vector<uint32_t>> regions_into_;  // By a one-way road.
  absl::flat_hash_map<uint32_t, absl::flat_hash_set<uint32_t>> regions_leading_to_;

  absl::flat_hash_map<Ends, Summary> summaries_;
  absl::flat_hash_map<Ends, std::shared_ptr<const Route>> routes_;
  size_t steps_in_routes_ = 0;

  // Of the last search.
  std::vector<Best> best_;
  std::vector<MarkerIndex> visited_;
  std::vector<std::pair<int64_t, MarkerIndex>> frontier_;  // A heap, nearest first.
};

}  // namespace belfry::nav
