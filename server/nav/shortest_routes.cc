#include "nav/shortest_routes.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <ranges>

namespace belfry::nav {
namespace {

// Cache limits, about 70 MB each. A full cache is cleared, and refills on demand.
constexpr size_t kMaxCachedSummaries = 3'500'000;
constexpr size_t kMaxCachedSteps = 1'500'000;

uint64_t EndsOf(MarkerIndex from, MarkerIndex to) { return uint64_t{from} << 32 | to; }

}  // namespace

std::vector<Point> PointsOf(const World& world, const content::Road& road) {
  std::vector<Point> points = {world.markers[road.from].at};
  points.insert(points.end(), road.via.begin(), road.via.end());
  points.push_back(world.markers[road.to].at);
  return points;
}

ShortestRoutes::ShortestRoutes(const World& world)
    : world_(world), first_into_(world.markers.size() + 1), best_(world.markers.size()) {
  links_.reserve(2 * world.roads.size());
  for (const content::Road& road : world.roads) {
    Route whole;
    for (const Point& point : PointsOf(world, road)) whole.Add(point, road.door);
    const int64_t length = whole.steps.back().along;
    links_.push_back({road.from, road.to, &road, length});
    if (!road.one_way) links_.push_back({road.to, road.from, &road, length});
    const uint32_t from = world.markers[road.from].region;
    const uint32_t to = world.markers[road.to].region;
    if (from != to) regions_into_[to].push_back(from);
  }
  std::ranges::stable_sort(links_, {}, &Link::to);
  for (const Link& link : links_) ++first_into_[link.to + 1];
  std::partial_sum(first_into_.begin(), first_into_.end(), first_into_.begin());
}

bool ShortestRoutes::IsReachable(MarkerIndex from, MarkerIndex to) {
  const uint32_t start = world_.markers[from].region;
  const uint32_t end = world_.markers[to].region;
  if (start == end) return true;
  const auto [known, is_new] = regions_leading_to_.try_emplace(end);
  if (is_new) known->second = RegionsLeadingTo(end);
  return known->second.contains(start);
}

std::optional<ShortestRoutes::Summary> ShortestRoutes::Summarise(MarkerIndex from, MarkerIndex to) {
  if (const auto found = summaries_.find(EndsOf(from, to)); found != summaries_.end()) {
    return found->second;
  }
  if (!IsReachable(from, to)) return std::nullopt;
  if (summaries_.size() == kMaxCachedSummaries) summaries_.clear();
  Search(from, to);
  Summary summary{best_[from].length};
  for (const Link* link = best_[from].first; link != nullptr; link = best_[link->to].first) {
    if (link->length == 0 && link->road->door) summary.has_door = true;
  }
  return summaries_[EndsOf(from, to)] = summary;
}

void ShortestRoutes::Prefetch(MarkerIndex from, MarkerIndex to) const {
  summaries_.prefetch(EndsOf(from, to));
}

std::shared_ptr<const Route> ShortestRoutes::Between(MarkerIndex from, MarkerIndex to) {
  if (const auto found = routes_.find(EndsOf(from, to)); found != routes_.end()) {
    return found->second;
  }
  if (steps_in_routes_ > kMaxCachedSteps) {
    routes_.clear();
    steps_in_routes_ = 0;
  }
  Search(from, to);
  Route route;
  route.Add(world_.markers[from].at);
  for (const Link* link = best_[from].first; link != nullptr; link = best_[link->to].first) {
    AppendLink(*link, route);
  }
  route.steps.shrink_to_fit();
  steps_in_routes_ += route.steps.size();
  return routes_[EndsOf(from, to)] = std::make_shared<const Route>(std::move(route));
}

absl::flat_hash_set<uint32_t> ShortestRoutes::RegionsLeadingTo(uint32_t region) const {
  absl::flat_hash_set<uint32_t> found;
  for (std::vector<uint32_t> unexplored = {region}; !unexplored.empty();) {
    const auto into = regions_into_.find(unexplored.back());
    unexplored.pop_back();
    if (into == regions_into_.end()) continue;
    for (const uint32_t from : into->second) {
      if (found.insert(from).second) unexplored.push_back(from);
    }
  }
  return found;
}

// Dijkstra's algorithm, backwards from `to` so that ties break the same way for every start. It
// stops on reaching `from`, so it explores only what is nearer. The next search to the same `to`
// resumes from the saved frontier.
void ShortestRoutes::Search(MarkerIndex from, MarkerIndex to) {
  const auto relax = [&](MarkerIndex marker, const Best& way) {
    if (best_[marker].first == nullptr) visited_.push_back(marker);
    best_[marker] = way;
    frontier_.emplace_back(way.length, marker);
    std::ranges::push_heap(frontier_, std::greater());
  };
  if (visited_.empty() || visited_.front() != to) {
    for (const MarkerIndex marker : visited_) best_[marker] = {};
    visited_.clear();
    frontier_.clear();
    relax(to, {0, nullptr});
  }
  while (!frontier_.empty() && frontier_.front().first < best_[from].length) {
    std::ranges::pop_heap(frontier_, std::greater());
    const auto [length, marker] = frontier_.back();
    frontier_.pop_back();
    if (length > best_[marker].length) continue;
    for (uint32_t i = first_into_[marker]; i < first_into_[marker + 1]; ++i) {
      const Link& link = links_[i];
      const Best through{length + link.length, &link};
      if (through.length < best_[link.from].length) relax(link.from, through);
    }
  }
}

void ShortestRoutes::AppendLink(const Link& link, Route& route) const {
  const content::Road& road = *link.road;
  if (link.from == road.from) {
    for (const Point& point : road.via) route.Add(point);
  } else {
    for (const Point& point : std::views::reverse(road.via)) route.Add(point);
  }
  route.Add(world_.markers[link.to].at, road.door);
}

}  // namespace belfry::nav
