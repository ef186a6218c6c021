#include "nav/router.h"

#include <algorithm>
#include <limits>
#include <ranges>
#include <tuple>
#include <utility>

namespace belfry::nav {
namespace {

// Tolerance: rounding moves a walker off its road's centre line, a little more with each stop.
constexpr int64_t kOnTheRoadMm = 50;
constexpr int64_t kEquallyNearMm = 2;

constexpr int32_t kSearchMarginsMm[] = {64, 4'000, 250'000, 16'000'000, 2 * base::kMaxCoordinate};
constexpr int64_t kInfiniteLength = std::numeric_limits<int64_t>::max();

std::optional<Way> Straight(const Point& from, const Point& to) {
  if (from.space != to.space) return std::nullopt;
  return Way{Distance(from, to)};
}

}  // namespace

Router::Router(std::shared_ptr<const World> world) : world_(std::move(world)), routes_(*world_) {
  if (world_->roads.empty()) return;
  const size_t count = world_->markers.size() + world_->roads.size();
  grid_.Reserve(count);
  for (Grid::Id id = 0; id < count; ++id) {
    std::optional<Box> box;
    ForEachSegmentOf(id, [&](const Segment& segment) {
      box = Joined(box.value_or(BoxAround(*segment.a, *segment.a)), *segment.b);
    });
    if (box) grid_.Put(id, *box);
  }
}

std::optional<Way> Router::Find(const Origin& from, const Spot& to) {
  if (world_->roads.empty() || from.marker == to.marker || from.point == to.point) {
    return Straight(from.point, to.point);
  }
  const auto route =
      from.marker == kNoMarker ? std::nullopt : routes_.Summarise(from.marker, to.marker);
  if (!route) return FindViaNearestRoad(from.point, to);
  return Way{Distance(from.point, world_->markers[from.marker].at) + route->length +
                 Distance(world_->markers[to.marker].at, to.point),
             route->has_door ? Course::kShortestWithDoors : Course::kShortest};
}

// From a point between places, a route goes on along the road in whichever allowed direction is
// shorter. From off the roads it goes straight to the nearest road or marker that leads to the
// spot, or to the spot if that is nearer.
std::optional<Way> Router::FindViaNearestRoad(const Point& from, const Spot& to) {
  const std::vector<Segment> nearest = NearestSegments(from, to.marker, Direction::kToMarker);
  std::optional<Way> best = Straight(from, to.point);
  if (best && !nearest.empty() && best->length < nearest.front().DistanceTo(from)) return best;
  best.reset();
  for (auto& [route, marker] : Approaches(from, nearest, Direction::kToMarker)) {
    const std::shared_ptr<const Route> onward = routes_.Between(marker, to.marker);
    route.steps.reserve(route.steps.size() + onward->steps.size());
    for (const Route::Step& step : onward->steps) route.Add(step.point, step.door);
    const int64_t length = LengthOf(from, &route, to.point);
    if (best && best->length <= length) continue;
    best = Way{length, Course::kOwn, std::make_shared<const Route>(std::move(route))};
  }
  return best;
}

int64_t Router::LengthFrom(const Spot& from, const Origin& to) {
  if (world_->roads.empty() ||
      (to.marker != kNoMarker && routes_.IsReachable(from.marker, to.marker))) {
    return Find(OriginFrom(from), {to.marker, to.point}).value_or(Way()).length;
  }
  const std::vector<Segment> nearest =
      NearestSegments(to.point, from.marker, Direction::kFromMarker);
  int64_t best = kInfiniteLength;
  for (const auto& [route, marker] : Approaches(to.point, nearest, Direction::kFromMarker)) {
    const int64_t between =
        routes_.Summarise(from.marker, marker).value_or(ShortestRoutes::Summary()).length;
    best = std::min(best, between + LengthOf(to.point, &route, world_->markers[marker].at));
  }
  return best == kInfiniteLength ? 0 : Distance(from.point, world_->markers[from.marker].at) + best;
}

// The ways between `point` and the ends of the roads of `pieces` that can be walked in `direction`.
std::vector<Router::Approach> Router::Approaches(const Point& point,
                                                 const std::vector<Segment>& segments,
                                                 Direction direction) const {
  std::vector<Approach> approaches;
  for (const Segment& segment : segments) {
    const Point beside = NearestBetween(*segment.a, *segment.b, point);
    const auto add = [&](MarkerIndex marker, const auto& begin, const auto& end) {
      Route& route = approaches.emplace_back(Approach{.marker = marker}).route;
      if (Distance(point, beside) > kOnTheRoadMm) route.Add(beside);
      std::for_each(begin, end, [&](const Point& next) { route.Add(next); });
    };
    if (segment.road == nullptr) {
      add(segment.marker, segment.a, segment.a + 1);
      continue;
    }
    const content::Road& road = *segment.road;
    const std::vector<Point> points = PointsOf(*world_, road);
    const auto ahead = points.begin() + segment.index + 1;
    if (!road.one_way || direction == Direction::kToMarker) add(road.to, ahead, points.end());
    if (!road.one_way || direction == Direction::kFromMarker) {
      add(road.from, std::make_reverse_iterator(ahead), points.rend());
    }
  }
  return approaches;
}

// The nearest segments that have a route to, or from, `marker`. There are several at a junction or
// where roads overlap, and none if the point's space has no such route.
std::vector<Router::Segment> Router::NearestSegments(const Point& point, MarkerIndex marker,
                                                     Direction direction) {
  std::vector<std::pair<int64_t, Segment>> found;
  int64_t least = kInfiniteLength;
  for (const int32_t margin : kSearchMarginsMm) {
    found.clear();
    grid_.ForEachOverlapping(Grown(BoxAround(point, point), margin), [&](Grid::Id id) {
      ForEachSegmentOf(id, [&](const Segment& segment) {
        if (!HasWay(segment, marker, direction)) return;
        least = std::min(least, found.emplace_back(segment.DistanceTo(point), segment).first);
      });
    });
    if (least <= margin - kEquallyNearMm) break;
  }
  std::erase_if(found, [&](const auto& each) { return each.first > least + kEquallyNearMm; });
  std::ranges::sort(found, {}, [](const auto& each) {
    const auto& [distance, segment] = each;
    return std::tuple(distance, segment.road != nullptr, segment.marker, segment.road,
                      segment.index);
  });
  const auto segments = std::views::values(found);
  return {segments.begin(), segments.end()};
}

// A door has no segments.
void Router::ForEachSegmentOf(Grid::Id id, absl::FunctionRef<void(const Segment&)> visit) const {
  const std::vector<content::Marker>& markers = world_->markers;
  if (id < markers.size()) return visit({&markers[id].at, &markers[id].at, id, 0, nullptr});
  const content::Road& road = world_->roads[id - markers.size()];
  const Point* last = &markers[road.from].at;
  for (uint32_t i = 0; i <= road.via.size() && !road.door; ++i) {
    const Point* next = i < road.via.size() ? &road.via[i] : &markers[road.to].at;
    visit({std::exchange(last, next), next, road.from, i, &road});
  }
}

bool Router::HasWay(const Segment& segment, MarkerIndex marker, Direction direction) {
  if (direction == Direction::kFromMarker) return routes_.IsReachable(marker, segment.marker);
  return routes_.IsReachable(segment.road != nullptr ? segment.road->to : segment.marker, marker);
}

}  // namespace belfry::nav
