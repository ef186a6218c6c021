#include "nav/road_index.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

namespace belfry::nav {
namespace {

constexpr int64_t kEquallyNearMm = 2;
constexpr int32_t kSearchMarginsMm[] = {64, 4'000, 250'000, 16'000'000, 2 * base::kMaxCoordinate};

void AddStepBeside(const Point& point, const Segment& segment, Route& route) {
  const Point beside = NearestBetween(*segment.a, *segment.b, point);
  if (Distance(point, beside) > kOnTheRoadMm) route.Add(beside);
}

}  // namespace

RoadIndex::RoadIndex(const World& world) : world_(&world) {
  if (world.roads.empty()) return;
  const size_t count = world.markers.size() + world.roads.size();
  grid_.Reserve(count);
  for (Grid::Id id = 0; id < count; ++id) {
    std::optional<Box> box;
    ForEachSegmentOf(id, [&](const Segment& segment) {
      box = Joined(box.value_or(BoxAround(*segment.a, *segment.a)), *segment.b);
    });
    if (box) grid_.Put(id, *box);
  }
}

std::vector<Segment> RoadIndex::Nearest(const Point& point, int64_t reach_mm,
                                        absl::FunctionRef<bool(const Segment&)> accept) const {
  std::vector<std::pair<int64_t, Segment>> found;
  int64_t least = reach_mm;
  for (const int32_t margin : kSearchMarginsMm) {
    found.clear();
    grid_.ForEachOverlapping(Grown(BoxAround(point, point), margin), [&](Grid::Id id) {
      ForEachSegmentOf(id, [&](const Segment& segment) {
        const int64_t distance = segment.DistanceTo(point);
        if (distance - kEquallyNearMm > least || !accept(segment)) return;
        least = std::min(least, distance);
        found.emplace_back(distance, segment);
      });
    });
    if (least <= margin - kEquallyNearMm) break;
  }
  std::erase_if(found, [&](const auto& each) { return each.first - kEquallyNearMm > least; });
  std::ranges::sort(found, {}, [](const auto& each) {
    const auto& [distance, segment] = each;
    return std::tuple(distance, segment.road != nullptr, segment.marker, segment.road,
                      segment.index);
  });
  const auto segments = std::views::values(found);
  return {segments.begin(), segments.end()};
}

std::vector<Approach> RoadIndex::Approaches(const Point& point,
                                            const std::vector<Segment>& segments,
                                            Direction direction) const {
  std::vector<Approach> approaches;
  for (const Segment& segment : segments) {
    const auto add = [&](MarkerIndex marker, const auto& begin, const auto& end) {
      Route& route = approaches.emplace_back(Approach{{}, marker, segment}).route;
      AddStepBeside(point, segment, route);
      std::for_each(begin, end, [&](const Point& next) { route.Add(next); });
    };
    if (segment.road == nullptr) {
      add(segment.marker, segment.a, segment.a + 1);
      continue;
    }
    const content::Road& road = *segment.road;
    const std::vector<Point> points = PointsOf(road);
    const auto ahead = points.begin() + segment.index + 1;
    if (!road.one_way || direction == Direction::kToMarker) add(road.to, ahead, points.end());
    if (!road.one_way || direction == Direction::kFromMarker) {
      add(road.from, std::make_reverse_iterator(ahead), points.rend());
    }
  }
  return approaches;
}

std::optional<Route> RoadIndex::Along(const Point& from, const Segment& first, const Point& to,
                                      const Segment& last) const {
  if (first.road == nullptr || first.road != last.road) return std::nullopt;
  const auto progress = [](const Point& point, const Segment& segment) {
    return std::pair(segment.index,
                     Distance(*segment.a, NearestBetween(*segment.a, *segment.b, point)));
  };
  if (first.road->one_way && progress(to, last) < progress(from, first)) return std::nullopt;
  const std::vector<Point> points = PointsOf(*first.road);
  Route route;
  AddStepBeside(from, first, route);
  for (uint32_t i = first.index; i < last.index; ++i) route.Add(points[i + 1]);
  for (uint32_t i = first.index; i > last.index; --i) route.Add(points[i]);
  AddStepBeside(to, last, route);
  return route;
}

// A door has no segments.
void RoadIndex::ForEachSegmentOf(Grid::Id id, absl::FunctionRef<void(const Segment&)> visit) const {
  const std::vector<content::Marker>& markers = world_->markers;
  if (id < markers.size()) {
    const content::Marker& marker = markers[id];
    if (marker.triangle == ground::kNoTriangle) visit({&marker.at, &marker.at, id, 0, nullptr});
    return;
  }
  const content::Road& road = world_->roads[id - markers.size()];
  const Point* last = &markers[road.from].at;
  for (uint32_t i = 0; i <= road.via.size() && !road.door; ++i) {
    const Point* next = i < road.via.size() ? &road.via[i] : &markers[road.to].at;
    visit({std::exchange(last, next), next, road.from, i, &road});
  }
}

std::vector<Point> RoadIndex::PointsOf(const content::Road& road) const {
  std::vector<Point> points = {world_->markers[road.from].at};
  points.insert(points.end(), road.via.begin(), road.via.end());
  points.push_back(world_->markers[road.to].at);
  return points;
}

}  // namespace belfry::nav
