#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <memory>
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
  // `world` must outlive this.
  explicit ShortestRoutes(const World& world);

  // Whether there is a route, though perhaps none back.
  bool Leads(MarkerIndex from, MarkerIndex to);

  // There must be one.
  std::shared_ptr<const Route> Between(MarkerIndex from, MarkerIndex to);

 private:
  // A road in one direction.
  struct Link {
    MarkerIndex from;
    MarkerIndex to;
    const content::Road* road;
    int64_t length;
  };

  absl::flat_hash_set<uint32_t> RegionsLeadingTo(uint32_t region) const;
  Route Search(MarkerIndex from, MarkerIndex to) const;
  void Follow(const Link& link, Route& route) const;

  const World& world_;
  std::vector<std::vector<Link>> links_into_;
  absl::flat_hash_map<uint32_t, std::vector<uint32_t>> regions_into_;  // By a one-way road.
  absl::flat_hash_map<uint32_t, absl::flat_hash_set<uint32_t>> regions_leading_to_;
  absl::flat_hash_map<std::pair<MarkerIndex, MarkerIndex>, std::shared_ptr<const Route>> known_;
  size_t known_steps_ = 0;
};

}  // namespace belfry::sim
