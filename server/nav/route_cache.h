#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "base/prefetch.h"
#include "nav/route_ends.h"

namespace belfry::nav {

// What is remembered of routes, in bounded memory: the lengths of those between spots, and the
// points of those that were used last. Off a level a spot counts as its marker. Not thread-safe.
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

  // What a search was asked.
  struct Query {
    Origin from;
    Origin to;
    Closure closure{};

    bool operator==(const Query&) const = default;

    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Query& query) {
      const auto& [from, to, closure] = query;
      return Hash::combine(std::move(hash), from.point.x, from.point.y, from.marker, to.point.x,
                           to.point.y, to.marker, closure);
    }
  };

  // `world` must outlive this.
  explicit RouteCache(const World& world) : world_(&world) {}

  void Rebind(const World& world) { world_ = &world; }  // See Router::Rebind.

  size_t summary_count() const { return summaries_.size(); }

  // Both must have a marker.
  Key KeyOf(const Origin& from, const Origin& to) {
    if (summaries_.size() + detour_lengths_.size() >= kMaxLengths || spots_.size() >= kMaxSpots) {
      ClearLengths();
    }
    return Key{IdOf(from)} << 32 | IdOf(to);
  }
  Origin StartOf(Key key) const { return EndWithId(key >> 32); }
  Origin GoalOf(Key key) const { return EndWithId(static_cast<uint32_t>(key)); }

  void Prefetch(MarkerIndex from, MarkerIndex to) const {
    base::PrefetchLookup(summaries_, Key{from} << 32 | to);
  }

  // These give null for what is not there.
  const Summary* SummaryOf(Key key) const {
    const auto found = summaries_.find(key);
    return found == summaries_.end() ? nullptr : &found->second;
  }
  const int64_t* DetourLengthOf(Key key, Closure closure) const;
  std::shared_ptr<const Route> RouteOf(const Query& query);

  // The ways that can close on a summarised route.
  pathfinding::WaySet WaysOf(Key key) const;

  const Summary& AddSummary(Key key, int64_t length, Course course, pathfinding::WaySet ways);
  const int64_t& AddDetourLength(Key key, Closure closure, int64_t length);
  void AddRoute(const Query& query, std::shared_ptr<const Route> route);

 private:
  using Routes = absl::flat_hash_map<Query, std::shared_ptr<const Route>>;

  // About 70 MB each. At either limit the lengths are cleared, and refill on demand.
  static constexpr size_t kMaxLengths = 3'500'000;
  static constexpr size_t kMaxSpots = 900'000;

  // The markers' indices come first, and then those of `spots_`.
  uint32_t IdOf(const Origin& end) { return world_->levels.empty() ? end.marker : InternSpot(end); }
  uint32_t InternSpot(const Origin& end);
  Origin EndWithId(uint32_t id) const {
    const size_t markers = world_->markers.size();
    return id < markers ? Origin{world_->markers[id].at, id} : spots_[id - markers];
  }
  void ClearLengths();

  const World* world_;
  std::vector<Origin> spots_;  // Those on the ground that are not at their marker's point.
  absl::flat_hash_map<std::tuple<int32_t, int32_t, int32_t, MarkerIndex>, uint32_t> spot_ids_;

  absl::flat_hash_map<Key, Summary> summaries_;
  absl::flat_hash_map<Key, pathfinding::WaySet> ways_;
  absl::flat_hash_map<std::pair<Key, Closure>, int64_t> detour_lengths_;

  // Two generations. When the newer is full the older is dropped, so routes that are in use stay.
  Routes routes_;
  Routes older_routes_;
  size_t steps_in_routes_ = 0;
};

}  // namespace belfry::nav
