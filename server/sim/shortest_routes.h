#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "sim/route.h"

namespace belfry::sim {

// The points of a road, from one marker's to the other's.
std::vector<Point> PointsOf(const World& world, const content::Road& road);

// The shortest routes over a world's roads, each searched for once and then shared. A route depends
// on nothing but the world, and its rest from any marker on it is that marker's own route.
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
  bool Leads(MarkerIndex from, MarkerIndex to);

  // Unset if there is none.
  std::optional<Summary> Summarise(MarkerIndex from, MarkerIndex to);
  void Prefetch(MarkerIndex from, MarkerIndex to) const;

  // There must be one.
  std::shared_ptr<const Route> Between(MarkerIndex from, MarkerIndex to);

 private:
  using Ends = uint64_t;

  // A road in one direction.
  struct Link {
    MarkerIndex from;
    MarkerIndex to;
    const content::Road* road;
    int64_t length;
  };

  // The best way that a search knows from a marker to its end.
  struct Best {
    int64_t length = std::numeric_limits<int64_t>::max();
    const Link* first = nullptr;
  };

  absl::flat_hash_set<uint32_t> RegionsLeadingTo(uint32_t region) const;
  void Search(MarkerIndex from, MarkerIndex to);
  void Follow(const Link& link, Route& route) const;

  const World& world_;
  std::vector<Link> links_;           // In order of `to`.
  std::vector<uint32_t> first_into_;  // For each marker, and one beyond the last.
  absl::flat_hash_map<uint32_t, std::vector<uint32_t>> regions_into_;  // By a one-way road.
  absl::flat_hash_map<uint32_t, absl::flat_hash_set<uint32_t>> regions_leading_to_;

  absl::flat_hash_map<Ends, Summary> summaries_;
  absl::flat_hash_map<Ends, std::shared_ptr<const Route>> routes_;
  size_t steps_in_routes_ = 0;

  // Of the last search.
  std::vector<Best> best_;
  std::vector<MarkerIndex> reached_;
  std::vector<std::pair<int64_t, MarkerIndex>> frontier_;  // A heap, nearest first.
};

}  // namespace belfry::sim
