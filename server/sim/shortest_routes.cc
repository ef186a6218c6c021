#include "sim/shortest_routes.h"

#include <algorithm>
#include <functional>
#include <queue>

namespace belfry::sim {
namespace {

// About 128 MB. Beyond it the routes are forgotten, and found again as they are needed.
constexpr size_t kMostStepsKnown = 4'000'000;

}  // namespace

std::vector<Point> PointsOf(const World& world, const content::Road& road) {
  std::vector<Point> points = {world.markers[road.from].at};
  points.insert(points.end(), road.via.begin(), road.via.end());
  points.push_back(world.markers[road.to].at);
  return points;
}

ShortestRoutes::ShortestRoutes(const World& world)
    : world_(world), links_into_(world.roads.empty() ? 0 : world.markers.size()) {
  for (const content::Road& road : world.roads) {
    Route whole;
    for (const Point& point : PointsOf(world, road)) whole.Add(point, road.door);
    const int64_t length = whole.steps.back().along;
    links_into_[road.to].push_back({road.from, road.to, &road, length});
    if (!road.one_way) links_into_[road.from].push_back({road.to, road.from, &road, length});
    const uint32_t from = world.markers[road.from].region;
    const uint32_t to = world.markers[road.to].region;
    if (from != to) regions_into_[to].push_back(from);
  }
}

bool ShortestRoutes::Leads(MarkerIndex from, MarkerIndex to) {
  const uint32_t start = world_.markers[from].region;
  const uint32_t end = world_.markers[to].region;
  if (start == end) return true;
  const auto [known, is_new] = regions_leading_to_.try_emplace(end);
  if (is_new) known->second = RegionsLeadingTo(end);
  return known->second.contains(start);
}

std::shared_ptr<const Route> ShortestRoutes::Between(MarkerIndex from, MarkerIndex to) {
  if (const auto found = known_.find(std::pair(from, to)); found != known_.end()) {
    return found->second;
  }
  if (known_steps_ > kMostStepsKnown) {
    known_.clear();
    known_steps_ = 0;
  }
  auto route = std::make_shared<const Route>(Search(from, to));
  known_steps_ += route->steps.size();
  return known_[{from, to}] = std::move(route);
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

// Dijkstra's search, backwards from the end so that ties are broken alike for every start. It stops
// at the start, and so costs what is near, not the whole map.
Route ShortestRoutes::Search(MarkerIndex from, MarkerIndex to) const {
  struct Best {
    int64_t length;
    const Link* first;
  };
  using Reached = std::pair<int64_t, MarkerIndex>;
  absl::flat_hash_map<MarkerIndex, Best> best = {{to, {0, nullptr}}};
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> frontier;
  for (frontier.emplace(0, to); frontier.top().second != from;) {
    const auto [length, marker] = frontier.top();
    frontier.pop();
    if (length > best.at(marker).length) continue;
    for (const Link& link : links_into_[marker]) {
      const Best through{length + link.length, &link};
      const auto [known, is_new] = best.try_emplace(link.from, through);
      if (!is_new && known->second.length <= through.length) continue;
      known->second = through;
      frontier.emplace(through.length, link.from);
    }
  }

  Route route;
  route.Add(world_.markers[from].at);
  for (const Link* link = best.at(from).first; link != nullptr; link = best.at(link->to).first) {
    Follow(*link, route);
  }
  route.steps.shrink_to_fit();
  return route;
}

void ShortestRoutes::Follow(const Link& link, Route& route) const {
  std::vector<Point> points = PointsOf(world_, *link.road);
  if (link.from != link.road->from) std::ranges::reverse(points);
  for (size_t i = 1; i < points.size(); ++i) route.Add(points[i], link.road->door);
}

}  // namespace belfry::sim
