#include "sim/router.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace belfry::sim {
namespace {

// Rounding leaves a walker beside the middle of its road, by a little more with each stop.
constexpr int64_t kOnTheRoadMm = 50;
constexpr int64_t kEquallyNearMm = 2;

constexpr int32_t kSearchMarginsMm[] = {64, 4'000, 250'000, 16'000'000,
                                        2 * content::kMaxCoordinate};
constexpr int64_t kFar = std::numeric_limits<int64_t>::max();

}  // namespace

Router::Router(std::shared_ptr<const World> world) : world_(std::move(world)), routes_(*world_) {
  if (world_->roads.empty()) return;
  for (MarkerIndex marker = 0; marker < world_->markers.size(); ++marker) {
    const Point& at = world_->markers[marker].at;
    pieces_.push_back({at, at, marker, nullptr, 0});
  }
  for (const content::Road& road : world_->roads) {
    if (road.door) continue;
    const std::vector<Point> points = PointsOf(*world_, road);
    for (size_t i = 0; i + 1 < points.size(); ++i) {
      pieces_.push_back({points[i], points[i + 1], road.from, &road, i});
    }
  }
  for (Grid::Id id = 0; id < pieces_.size(); ++id) {
    grid_.Put(id, BoxAround(pieces_[id].a, pieces_[id].b));
  }
}

std::optional<Way> Router::Find(const Footing& from, const Spot& to) {
  std::optional<Way> straight;
  if (from.point.space == to.point.space) straight = Way{nullptr, Distance(from.point, to.point)};
  if (world_->roads.empty() || from.yard == to.marker || from.point == to.point) return straight;
  if (from.yard != kNoMarker && routes_.Leads(from.yard, to.marker)) {
    std::shared_ptr<const Route> route = routes_.Between(from.yard, to.marker);
    const int64_t length = LengthOf(from.point, route.get(), to.point);
    return Way{std::move(route), length};
  }

  const std::vector<const Piece*> nearest =
      NearestPieces(from.point, to.marker, Direction::kToMarker);
  if (straight && !nearest.empty() && straight->length < nearest.front()->DistanceTo(from.point)) {
    return straight;
  }
  std::optional<Way> best;
  for (auto& [route, marker] : Approaches(from.point, nearest, Direction::kToMarker)) {
    const std::shared_ptr<const Route> onward = routes_.Between(marker, to.marker);
    for (const Route::Step& step : onward->steps) route.Add(step.point, step.door);
    const int64_t length = LengthOf(from.point, &route, to.point);
    if (best && best->length <= length) continue;
    best = Way{std::make_shared<const Route>(std::move(route)), length};
  }
  return best;
}

int64_t Router::LengthFrom(const Spot& from, const Footing& to) {
  if (world_->roads.empty() || (to.yard != kNoMarker && routes_.Leads(from.marker, to.yard))) {
    return Find(On(from), {to.yard, to.point}).value_or(Way()).length;
  }
  const std::vector<const Piece*> nearest =
      NearestPieces(to.point, from.marker, Direction::kFromMarker);
  int64_t best = kFar;
  for (const auto& [route, marker] : Approaches(to.point, nearest, Direction::kFromMarker)) {
    const Point& there = world_->markers[marker].at;
    best = std::min(best, LengthOf(from.point, routes_.Between(from.marker, marker).get(), there) +
                              LengthOf(to.point, &route, there));
  }
  return best == kFar ? 0 : best;
}

// The ways between `point` and the ends of the roads of `pieces` that can be walked in `direction`.
std::vector<Router::Approach> Router::Approaches(const Point& point,
                                                 const std::vector<const Piece*>& pieces,
                                                 Direction direction) const {
  std::vector<Approach> approaches;
  for (const Piece* piece : pieces) {
    const Point beside = NearestBetween(piece->a, piece->b, point);
    const auto add = [&](MarkerIndex marker, const auto& begin, const auto& end) {
      Route& route = approaches.emplace_back(Approach{.marker = marker}).route;
      if (Distance(point, beside) > kOnTheRoadMm) route.Add(beside);
      std::for_each(begin, end, [&](const Point& next) { route.Add(next); });
    };
    if (piece->road == nullptr) {
      add(piece->marker, &piece->a, &piece->a + 1);
      continue;
    }
    const content::Road& road = *piece->road;
    const std::vector<Point> points = PointsOf(*world_, road);
    const auto ahead = points.begin() + static_cast<ptrdiff_t>(piece->index + 1);
    if (!road.one_way || direction == Direction::kToMarker) add(road.to, ahead, points.end());
    if (!road.one_way || direction == Direction::kFromMarker) {
      add(road.from, std::make_reverse_iterator(ahead), points.rend());
    }
  }
  return approaches;
}

// Of those with a way to, or from, `marker`. There are several at a junction or where roads
// overlap, and none if the point's space has no such way.
std::vector<const Router::Piece*> Router::NearestPieces(const Point& point, MarkerIndex marker,
                                                        Direction direction) {
  std::vector<std::pair<int64_t, const Piece*>> found;
  for (const int32_t margin : kSearchMarginsMm) {
    found.clear();
    grid_.ForEachOverlapping(Grown(BoxAround(point, point), margin), [&](Grid::Id id) {
      const Piece& piece = pieces_[id];
      if (HasWay(piece, marker, direction)) found.emplace_back(piece.DistanceTo(point), &piece);
    });
    std::ranges::sort(found);
    if (!found.empty() && found.front().first + kEquallyNearMm <= margin) break;
  }
  std::vector<const Piece*> nearest;
  for (const auto& [distance, piece] : found) {
    if (distance <= found.front().first + kEquallyNearMm) nearest.push_back(piece);
  }
  return nearest;
}

bool Router::HasWay(const Piece& piece, MarkerIndex marker, Direction direction) {
  if (direction == Direction::kFromMarker) return routes_.Leads(marker, piece.marker);
  return routes_.Leads(piece.road != nullptr ? piece.road->to : piece.marker, marker);
}

}  // namespace belfry::sim
