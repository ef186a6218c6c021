#include "nav/route_cache.h"

namespace belfry::nav {
namespace {

// About 35 MB. A route counts for a few steps more than it has.
constexpr size_t kMaxStepsPerGeneration = 1'000'000;
constexpr size_t kOverheadInSteps = 5;

}  // namespace

const int64_t* RouteCache::DetourLengthOf(Key key, Closure closure) const {
  const auto found = detour_lengths_.find({key, closure});
  return found == detour_lengths_.end() ? nullptr : &found->second;
}

std::shared_ptr<const Route> RouteCache::RouteOf(const Query& query) {
  if (const auto found = routes_.find(query); found != routes_.end()) return found->second;
  const auto older = older_routes_.extract(query);
  if (older.empty()) return nullptr;
  AddRoute(query, older.mapped());
  return older.mapped();
}

pathfinding::WaySet RouteCache::WaysOf(Key key) const {
  const auto found = ways_.find(key);
  return found == ways_.end() ? pathfinding::WaySet::kEmpty : found->second;
}

const RouteCache::Summary& RouteCache::AddSummary(Key key, int64_t length, Course course,
                                                  pathfinding::WaySet ways) {
  const bool can_close = ways != pathfinding::WaySet::kEmpty;
  if (can_close) ways_.emplace(key, ways);
  return summaries_.try_emplace(key, Summary{length, course, can_close}).first->second;
}

const int64_t& RouteCache::AddDetourLength(Key key, Closure closure, int64_t length) {
  return detour_lengths_[{key, closure}] = length;
}

void RouteCache::AddRoute(const Query& query, std::shared_ptr<const Route> route) {
  if (steps_in_routes_ > kMaxStepsPerGeneration) {
    older_routes_ = std::exchange(routes_, {});
    steps_in_routes_ = 0;
  }
  steps_in_routes_ += route->steps.size() + kOverheadInSteps;
  routes_[query] = std::move(route);
}

uint32_t RouteCache::InternSpot(const Origin& end) {
  const content::Marker& marker = world_->markers[end.marker];
  if (end.point == marker.at || marker.triangle == ground::kNoTriangle) return end.marker;
  const auto [x, y, z, space] = end.point;
  const auto [found, is_new] =
      spot_ids_.try_emplace({x, y, z, end.marker}, world_->markers.size() + spots_.size());
  if (is_new) spots_.push_back(end);
  return found->second;
}

void RouteCache::ClearLengths() {
  spots_.clear();
  spot_ids_.clear();
  summaries_.clear();
  ways_.clear();
  detour_lengths_.clear();
}

}  // namespace belfry::nav
