#include "nav/route_cache.h"

namespace belfry::nav {
namespace {

// About 35 MB. A route counts for a few steps more than it has.
constexpr size_t kMaxStepsPerGeneration = 1'000'000;
constexpr size_t kOverheadInSteps = 4;

}  // namespace

std::shared_ptr<const Route> RouteCache::RouteOf(Key key, Closure closure) {
  if (const auto found = routes_.find({key, closure}); found != routes_.end()) return found->second;
  const auto older = older_routes_.extract({key, closure});
  if (older.empty()) return nullptr;
  AddRoute(key, closure, older.mapped());
  return older.mapped();
}

pathfinding::WaySet RouteCache::WaysOf(Key key) const {
  const auto found = ways_.find(key);
  return found == ways_.end() ? pathfinding::WaySet::kEmpty : found->second;
}

const RouteCache::Summary& RouteCache::AddSummary(Key key, int64_t length, Course course,
                                                  pathfinding::WaySet ways) {
  const bool can_close = ways != pathfinding::WaySet::kEmpty;
  if (can_close && ways_.emplace(key, ways).second) closable_routes_.push_back(key);
  return summaries_.try_emplace(key, Summary{length, course, can_close}).first->second;
}

void RouteCache::AddRoute(Key key, Closure closure, std::shared_ptr<const Route> route) {
  if (steps_in_routes_ > kMaxStepsPerGeneration) {
    older_routes_ = std::exchange(routes_, {});
    steps_in_routes_ = 0;
  }
  steps_in_routes_ += route->steps.size() + kOverheadInSteps;
  routes_[{key, closure}] = std::move(route);
}

uint32_t RouteCache::InternSpot(const Origin& end) {
  const content::Marker& marker = world_.markers[end.marker];
  if (end.point == marker.at || marker.triangle == ground::kNoTriangle) return end.marker;
  const auto [x, y, z, space] = end.point;
  const auto [found, is_new] =
      spot_ids_.try_emplace({x, y, z, end.marker}, world_.markers.size() + spots_.size());
  if (is_new) spots_.push_back(end);
  return found->second;
}

void RouteCache::Clear() {
  spots_.clear();
  spot_ids_.clear();
  summaries_.clear();
  ways_.clear();
  closable_routes_.clear();
  routes_.clear();
  older_routes_.clear();
  steps_in_routes_ = 0;
}

}  // namespace belfry::nav
