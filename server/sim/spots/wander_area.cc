#include "sim/spots/wander_area.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "sim/spots/scatter.h"

namespace belfry::sim {
namespace {

constexpr int kRays = 32;
constexpr int kTriesInSight = 16;

// Orders can name any number of areas.
constexpr size_t kMaxCachedAreas = 200'000;

bool AreOnBothSides(const auto& a, const auto& b, const auto& one, const auto& other) {
  const int64_t first = ground::Turn(a, b, one);
  const int64_t second = ground::Turn(a, b, other);
  return (first < 0 && second > 0) || (first > 0 && second < 0);
}

bool CrossesOutline(const content::Room& room, const Point& from, const Point& to) {
  const content::Corner* before = &room.outline.back();
  for (const content::Corner& corner : room.outline) {
    if (AreOnBothSides(from, to, *before, corner) && AreOnBothSides(*before, corner, from, to)) {
      return true;
    }
    before = &corner;
  }
  return false;
}

int64_t SquaredDistanceFromAbove(const Point& a, const Point& b) {
  const int64_t x = int64_t{a.x} - b.x;
  const int64_t y = int64_t{a.y} - b.y;
  return x * x + y * y;
}

}  // namespace

WanderArea::WanderArea(const World& world, const content::Marker& marker,
                       const content::Place& place)
    : world_(&world),
      middle_(MiddleOf(world, marker, place)),
      room_(world.rooms.At(middle_.point)),
      radius_(place.radius),
      reach_(place.radius),
      box_(nav::Grown(nav::BoxAround(middle_.point, middle_.point), place.radius)) {
  std::vector<const content::Room*> rooms =
      room_ != nullptr ? std::vector{room_} : world.rooms.Near(middle_.point, radius_);
  if (!rooms.empty()) outlines_ = std::make_shared<const decltype(rooms)>(std::move(rooms));
  if (IsOnGround(middle_) || outlines_) Measure();
}

Footing WanderArea::PointInSight(content::Draw draw) const {
  for (int i = 0; i < kTriesInSight; ++i) {
    const std::optional<Footing> end = Hop(middle_, Candidate(draw.With(i)));
    if (end && nav::Distance(middle_.point, end->point) <= reach_) return *end;
  }
  return middle_;
}

Point WanderArea::Candidate(content::Draw draw) const {
  Point point = middle_.point;
  for (int64_t i = 0;; i += 2) {
    point.x = static_cast<int32_t>(draw.With(i).Between(box_.min_x, box_.max_x));
    point.y = static_cast<int32_t>(draw.With(i + 1).Between(box_.min_y, box_.max_y));
    if (SquaredDistanceFromAbove(point, middle_.point) <= radius_ * radius_) return point;
  }
}

std::optional<Footing> WanderArea::HopAmongObstacles(const Footing& from, const Point& to) const {
  const std::optional<Footing> end = WalkStraight(*world_, from, to);
  if (!end || !outlines_) return end;
  const auto is_crossed = [&](const auto* room) { return CrossesOutline(*room, from.point, to); };
  if (std::ranges::any_of(*outlines_, is_crossed)) return std::nullopt;
  return world_->rooms.At(end->point) == room_ ? end : std::nullopt;
}

// Walls may leave far less than the radius, and the pace of the hops must suit what is left.
void WanderArea::Measure() {
  const Point& middle = middle_.point;
  reach_ = 0;
  box_ = nav::BoxAround(middle, middle);
  const auto along = [&](int32_t start, double share) {
    return start + static_cast<int32_t>(share * static_cast<double>(radius_));
  };
  for (int ray = 0; ray < kRays; ++ray) {
    const double angle = 2 * std::numbers::pi * ray / kRays;
    MeasureToward({along(middle.x, std::cos(angle)), along(middle.y, std::sin(angle)), middle.z,
                   middle.space});
  }
  if (room_ == nullptr) return;
  for (const content::Corner& corner : room_->outline) {
    const Point target{corner.x, corner.y, middle.z, middle.space};
    if (SquaredDistanceFromAbove(target, middle) <= radius_ * radius_) MeasureToward(target);
  }
}

// A bisection for how far the area goes on the way to `target`.
void WanderArea::MeasureToward(const Point& target) {
  const int64_t whole = nav::Distance(middle_.point, target);
  int64_t inside = 0;
  int64_t outside = whole;
  for (int64_t tried = whole; outside - inside > inside / 32 + 1; tried = (inside + outside) / 2) {
    const auto end = Hop(middle_, PartWay(middle_.point, target, tried, whole));
    (end ? inside : outside) = tried;
    if (!end) continue;
    box_ = nav::Joined(box_, end->point);
    reach_ = std::max(reach_, nav::Distance(middle_.point, end->point));
  }
}

WanderArea WanderAreas::At(const World& world, MarkerIndex marker, const content::Place& place) {
  if (world.levels.empty() && world.rooms.all().empty()) {
    return {world, world.markers[marker], place};  // There is nothing to measure.
  }
  if (areas_.size() == kMaxCachedAreas) areas_.clear();
  const Key key(marker, place.offset.x, place.offset.y, place.offset.z, place.radius);
  return areas_.try_emplace(key, world, world.markers[marker], place).first->second;
}

}  // namespace belfry::sim
