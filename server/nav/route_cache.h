#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "nav/route_ends.h"

namespace belfry::nav {

// What is remembered of the routes between spots, in bounded memory. Off a level a spot counts as
// its marker. Not thread-safe.
class RouteCache {
 public:
  // Stands for the two ends of a route, until the next call of KeyOf.
  using Key = uint64_t;

  // All that a timetable needs of the best route when every way is open, in a fiftieth of the
  // memory.
  struct Summary {
    int64_t length : 56 = 0;  // Between the ends that its key stands for.
    Course course : 7 = Course::kStraight;
    bool can_close : 1 = false;
  };

  // `world` must outlive this.
  explicit RouteCache(const World& world) : world_(world) {}

  // Both must have a marker.
  Key KeyOf(const Origin& from, const Origin& to) {
    if (summaries_.size() >= kMaxSummaries || spots_.size() >= kMaxSpots) Clear();
    return Key{IdOf(from)} << 32 | IdOf(to);
  }
  Origin StartOf(Key key) const { return EndWithId(key >> 32); }
  Origin GoalOf(Key key) const { return EndWithId(static_cast<uint32_t>(key)); }

  void Prefetch(MarkerIndex from, MarkerIndex to) const {
    summaries_.prefetch(Key{from} << 32 | to);
  }

  // These give null for what is not there.
  const Summary* SummaryOf(Key key) const {
    const auto found = summaries_.find(key);
    return found == summaries_.end() ? nullptr : &found->second;
  }
  std::shared_ptr<const Route> RouteOf(Key key, Closure closure);

  // The ways that can close on a summarised route.
  pathfinding::WaySet WaysOf(Key key) const;

  // The summarised routes that have any, in the order in which they were added.
  const std::vector<Key>& closable_routes() const { return closable_routes_; }

  const Summary& AddSummary(Key key, int64_t length, Course course, pathfinding::WaySet ways);
  void AddRoute(Key key, Closure closure, std::shared_ptr<const Route> route);

 private:
  using Routes = absl::flat_hash_map<std::pair<Key, Closure>, std::shared_ptr<const Route>>;

  // About 70 MB each. At either limit the cache is cleared, and refills on demand.
  static constexpr size_t kMaxSummaries = 3'500'000;
  static constexpr size_t kMaxSpots = 900'000;

  // The markers' indices come first, and then those of `spots_`.
  uint32_t IdOf(const Origin& end) { return world_.levels.empty() ? end.marker : InternSpot(end); }
  uint32_t InternSpot(const Origin& end);
  Origin EndWithId(uint32_t id) const {
    const size_t markers = world_.markers.size();
    return id < markers ? Origin{world_.markers[id].at, id} : spots_[id - markers];
  }
  void Clear();

  const World& world_;
  std::vector<Origin> spots_;  // Those on the ground that are not at their marker's point.
  absl::flat_hash_map<std::tuple<int32_t, int32_t, int32_t, MarkerIndex>, uint32_t> spot_ids_;

  absl::flat_hash_map<Key, Summary> summaries_;
  absl::flat_hash_map<Key, pathfinding::WaySet> ways_;
  std::vector<Key> closable_routes_;

  // Two generations. When the newer is full the older is dropped, so routes that are in use stay.
  Routes routes_;
  Routes older_routes_;
  size_t steps_in_routes_ = 0;
};

}  // namespace belfry::nav
