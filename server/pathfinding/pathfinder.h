#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "pathfinding/a_star.h"
#include "pathfinding/network.h"

namespace belfry::pathfinding {

// A way between one end of a route and a marker, which the caller has found: along a road, say.
struct Access {
  NodeIndex marker = 0;
  int64_t length = 0;
};

// How one end of a route joins the network: by the ground that it is on, or by some markers.
struct Terminal {
  std::optional<Position> ground;
  std::vector<Access> accesses;
};

struct Path {
  // A node, and how the path gets there from the one before.
  struct Step {
    NodeIndex node = 0;
    std::optional<uint32_t> road;  // Unset for the first, and across the ground.
  };

  std::optional<size_t> first_access;  // Unset if the path starts across the ground.
  std::vector<Step> steps;
  std::optional<size_t> last_access;
  WaySet ways = WaySet::kEmpty;  // All that it takes of those that can close.
};

// Answers questions about one Network, whatever ways are closed. Answers do not depend on earlier
// questions. Not thread-safe.
class Pathfinder {
 public:
  explicit Pathfinder(std::shared_ptr<const Network> network);

  const Network& network() const { return *network_; }

  // The network's sets, and those that have been made since.
  WaySets& sets() { return sets_; }

  std::vector<CellIndex> CellsOf(const Terminal& end) const;

  bool HasWay(CellIndex from, CellIndex to, WaySet closed) {
    return from == to || DataFor(closed).reachability.HasPath(from, to);
  }
  bool HasWay(const Terminal& from, const Terminal& to, WaySet closed);

  // The cheapest path. Null if there is none. It lasts until the next search.
  const Path* Find(const Terminal& from, const Terminal& to, WaySet closed);

  // How many links all its searches have tried.
  uint64_t work() const { return search_.work(); }

 private:
  // What is worked out for one set of closed ways.
  struct ClosureData {
    Reachability reachability;
    std::unique_ptr<Landmarks> landmarks;  // Null until one has been remeasured.
    int remeasured = 0;
    uint64_t work = 0;  // Of the searches since then.
  };

  ClosureData& DataFor(WaySet closed);
  const Landmarks& LandmarksFor(WaySet closed);
  void ListLinks(const Terminal& end, std::vector<Link>& links);
  void Describe(std::span<const Link* const> links, const Terminal& from, const Terminal& to);

  std::shared_ptr<const Network> network_;
  WaySets sets_;
  AStar search_;
  absl::flat_hash_map<WaySet, ClosureData> closures_;

  Visibility::Buffers buffers_;

  // Of the last search.
  std::vector<Link> entries_;
  std::vector<Link> exits_;
  Path path_;
};

}  // namespace belfry::pathfinding
