#include "nav/router.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "nav/route_builder.h"

namespace belfry::nav {
namespace {

int64_t LengthVia(const Point& from, const Route& route, const Point& to) {
  return LengthOf(from, route.steps.empty() ? nullptr : &route, to);
}

// Even a straight walk gets a step, so that it is not taken for the usual route.
Way OwnWay(const Point& from, std::shared_ptr<const Route> route, const Point& to) {
  if (route->steps.empty()) route = std::make_shared<const Route>(Route{{{to}}});
  return {LengthOf(from, route.get(), to), Course::kOwn, std::move(route)};
}

Course CourseAlong(const Route& route) {
  if (route.steps.empty()) return Course::kStraight;
  return std::ranges::any_of(route.steps, &Route::Step::door) ? Course::kShortestWithDoors
                                                              : Course::kShortest;
}

bool HaveMarkers(const Origin& from, const Spot& to) {
  return from.marker != kNoMarker && to.marker != kNoMarker;
}

}  // namespace

Router::Router(std::shared_ptr<const World> world)
    : world_(std::move(world)),
      pathfinder_(world_->network),
      ends_(*world_, pathfinder_),
      cache_(*world_) {}

void Router::Rebind(std::shared_ptr<const World> world) {
  ends_.Rebind(*world);
  cache_.Rebind(*world);
  world_ = std::move(world);
}

std::chrono::nanoseconds Router::SearchTimePerNpc(size_t npcs) const {
  constexpr std::chrono::nanoseconds kPerSearch = std::chrono::microseconds(20);
  constexpr std::chrono::nanoseconds kPerLink(20);
  const auto mean = kPerSearch + kPerLink * pathfinder_.work() / std::max<uint64_t>(searches_, 1);
  // At most two searches: for the walk, and for the set-off time of the one after it.
  const size_t routes = std::min(cache_.summary_count() / 2, 2 * npcs);
  return mean * routes / std::max<size_t>(npcs, 1);
}

Closure Router::ClosureOf(std::span<const content::ClosableIndex> closed) {
  return pathfinder_.sets().Intern({closed.begin(), closed.end()});
}

std::optional<Way> Router::Find(const Origin& from, const Spot& to, Closure closure) {
  if (IsStraight(from, to)) {
    if (from.point.space != to.point.space) return std::nullopt;
    return Way{Distance(from.point, to.point)};
  }
  const Key key = HaveMarkers(from, to) ? cache_.KeyOf(from, OriginFrom(to)) : 0;
  const RouteCache::Summary* usual = HaveMarkers(from, to) ? Summarise(key) : nullptr;
  if (usual == nullptr) {
    std::shared_ptr<const Route> route = CachedRoute({from, OriginFrom(to), closure});
    if (route == nullptr) return std::nullopt;
    const bool is_plain = route->steps.empty() && world_->closables.empty();
    return is_plain ? Way{Distance(from.point, to.point)}
                    : OwnWay(from.point, std::move(route), to.point);
  }
  if (NeedsDetour(key, *usual, closure)) {
    std::shared_ptr<const Route> detour = CachedRoute(key, closure);
    return detour ? std::optional(OwnWay(from.point, std::move(detour), to.point)) : std::nullopt;
  }
  return Way{LengthWithEnds(from, key, usual->length, to), usual->course};
}

std::optional<int64_t> Router::LengthOfWay(const Origin& from, const Spot& to, Closure closure) {
  const bool may_have_summary = HaveMarkers(from, to) && !IsStraight(from, to);
  const Key key = may_have_summary ? cache_.KeyOf(from, OriginFrom(to)) : 0;
  const RouteCache::Summary* usual = may_have_summary ? Summarise(key) : nullptr;
  if (usual == nullptr) {
    const std::optional<Way> way = Find(from, to, closure);
    return way ? std::optional(way->length) : std::nullopt;
  }
  if (!NeedsDetour(key, *usual, closure)) return LengthWithEnds(from, key, usual->length, to);
  const int64_t* length = cache_.DetourLengthOf(key, closure);
  if (length == nullptr) {
    const std::shared_ptr<const Route> detour = CachedRoute(key, closure);
    if (detour == nullptr) return std::nullopt;
    length = &cache_.AddDetourLength(
        key, closure, LengthVia(cache_.StartOf(key).point, *detour, cache_.GoalOf(key).point));
  }
  return LengthWithEnds(from, key, *length, to);
}

bool Router::HasWay(const Origin& from, const Spot& to, Closure closure) {
  if (IsStraight(from, to)) return from.point.space == to.point.space;
  const auto [start, goal] = ends_.Of(from, OriginFrom(to), closure);
  return IsSpotNearer(start, goal) ||
         pathfinder_.HasWay(start.terminal, goal.terminal,
                            ends_.ClosedFrom(start.terminal.ground, closure));
}

bool Router::HasWay(MarkerIndex from, MarkerIndex to, Closure closure) {
  const SpaceIndex space = world_->markers[from].at.space;
  if (HasNoObstacles(space)) return space == world_->markers[to].at.space;
  return ends_.HasWay(from, to, closure);
}

std::vector<content::ClosableIndex> Router::ClosedOnBestRoute(const Origin& from, const Spot& to,
                                                              Closure closure) {
  if (closure == Closure() || IsStraight(from, to)) return {};
  const Key key = HaveMarkers(from, to) ? cache_.KeyOf(from, OriginFrom(to)) : 0;
  const pathfinding::WaySet ways = HaveMarkers(from, to) && Summarise(key) != nullptr
                                       ? cache_.WaysOf(key)
                                       : Search(from, OriginFrom(to), {}).value_or(Found()).ways;
  std::vector<content::ClosableIndex> closed;
  std::ranges::set_intersection(pathfinder_.sets()[ways], pathfinder_.sets()[closure],
                                std::back_inserter(closed));
  return closed;
}

std::shared_ptr<const Route> Router::BestRoute(const Origin& from, const Spot& to) {
  return CachedRoute(cache_.KeyOf(from, OriginFrom(to)), {});
}

std::shared_ptr<const Route> Router::RouteOf(const Way& way, const Origin& from, const Spot& to) {
  if (way.course == Course::kStraight) return nullptr;
  return way.course == Course::kOwn ? way.own_route : BestRoute(from, to);
}

std::vector<MarkerIndex> Router::MarkersOn(const Origin& from, const Spot& to, Closure closure) {
  std::vector<MarkerIndex> markers;
  if (!IsStraight(from, to))
    markers = Search(from, OriginFrom(to), closure).value_or(Found()).markers;
  markers.insert(markers.begin(), from.marker);
  markers.push_back(to.marker);
  std::erase(markers, kNoMarker);
  markers.erase(std::ranges::unique(markers).begin(), markers.end());
  return markers;
}

int64_t Router::LengthFrom(const Spot& from, const Origin& to, Closure closure) {
  const bool by_marker = to.marker != kNoMarker && HasWay(from.marker, to.marker);
  return LengthOfWay(OriginFrom(from), {by_marker ? to.marker : kNoMarker, to.point}, closure)
      .value_or(0);
}

// In a world without roads, NPCs walk in straight lines wherever there is no level.
bool Router::HasNoObstacles(SpaceIndex space) const {
  return world_->roads.empty() && world_->network->VisibilityIn(space) == nullptr;
}

// Off a level, they also walk straight between the spots of one marker.
bool Router::IsStraight(const Origin& from, const Spot& to) const {
  if (from.point == to.point || HasNoObstacles(from.point.space)) return true;
  return from.marker == to.marker && to.marker != kNoMarker &&
         (world_->levels.empty() || world_->markers[to.marker].triangle == ground::kNoTriangle);
}

// From off the roads, in a space with no level, a route goes straight to a marker's spot if that is
// nearer than any road.
bool Router::IsSpotNearer(const End& from, const End& to) const {
  return !from.is_at_marker && to.is_at_marker && !from.approaches.empty() &&
         from.point.space == to.point.space && world_->LevelOf(from.point.space) == nullptr &&
         Distance(from.point, to.point) < from.approaches.front().segment.DistanceTo(from.point);
}

// Null if the markers have no way between them even when all are open.
const RouteCache::Summary* Router::Summarise(Key key) {
  if (const RouteCache::Summary* known = cache_.SummaryOf(key)) return known;
  const Origin from = cache_.StartOf(key);
  const Origin to = cache_.GoalOf(key);
  std::optional<Found> found;
  if (HasWay(from.marker, to.marker)) found = Search(from, to, {});
  if (!found) return nullptr;
  last_summarised_ = {{from, to}, found->route};
  return &cache_.AddSummary(key, LengthVia(from.point, *found->route, to.point),
                            CourseAlong(*found->route), found->ways);
}

bool Router::NeedsDetour(Key key, const RouteCache::Summary& usual, Closure closure) {
  return usual.can_close && pathfinder_.sets().Intersect(cache_.WaysOf(key), closure);
}

// `length` is that between the ends which the key stands for.
int64_t Router::LengthWithEnds(const Origin& from, Key key, int64_t length, const Spot& to) const {
  return Distance(from.point, cache_.StartOf(key).point) + length +
         Distance(cache_.GoalOf(key).point, to.point);
}

std::shared_ptr<const Route> Router::CachedRoute(Key key, Closure closure) {
  return CachedRoute({cache_.StartOf(key), cache_.GoalOf(key), closure});
}

// Null if there is none.
std::shared_ptr<const Route> Router::CachedRoute(const RouteCache::Query& query) {
  std::shared_ptr<const Route> route = cache_.RouteOf(query);
  if (route != nullptr) return route;
  route = query == last_summarised_.query
              ? last_summarised_.route
              : Search(query.from, query.to, query.closure).value_or(Found()).route;
  if (route != nullptr) cache_.AddRoute(query, route);
  return route;
}

std::optional<Router::Found> Router::Search(const Origin& from, const Origin& to, Closure closure) {
  ++searches_;
  const auto [start, goal] = ends_.Of(from, to, closure);
  if (IsSpotNearer(start, goal)) return Found{std::make_shared<const Route>()};
  std::optional<Found> found;
  if (const pathfinding::Path* path = pathfinder_.Find(
          start.terminal, goal.terminal, ends_.ClosedFrom(start.terminal.ground, closure))) {
    found = {std::make_shared<const Route>(RouteAlong(*path, start, goal, *world_)), path->ways};
    for (const pathfinding::Path::Step& step : path->steps) {
      if (step.node < world_->markers.size()) found->markers.push_back(step.node);
    }
  }
  TryOneRoad(start, goal, found);
  return found;
}

// Two points beside one road may have a way between them that passes no marker.
void Router::TryOneRoad(const End& from, const End& to, std::optional<Found>& best) const {
  const auto length = [&](const Route& route) { return LengthVia(from.point, route, to.point); };
  for (const Approach& first : from.approaches) {
    for (const Approach& last : to.approaches) {
      auto route = ends_.roads().Along(from.point, first.segment, to.point, last.segment);
      if (!route || (best && length(*best->route) <= length(*route))) continue;
      best = {std::make_shared<const Route>(*std::move(route))};
    }
  }
}

}  // namespace belfry::nav
