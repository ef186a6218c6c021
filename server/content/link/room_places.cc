#include "content/link/room_places.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <vector>

#include "base/distance.h"

namespace belfry::content {
namespace {

// These bound the cost of a room: sight is tested from each middle to each sample, past each wall.
constexpr int64_t kRoomGridSide = 8;
constexpr size_t kMaxCornerSamples = 16;
constexpr size_t kMaxRoomMarkers = 32;

// -1, 0 or 1 as `point` is right of, on or left of the line from `a` to `b`.
int SideOfLine(const auto& a, const auto& b, const auto& point) {
  const int64_t cross = (int64_t{b.x} - a.x) * (int64_t{point.y} - a.y) -
                        (int64_t{b.y} - a.y) * (int64_t{point.x} - a.x);
  return static_cast<int>(cross > 0) - static_cast<int>(cross < 0);
}

bool IsInSightInRoom(const Room& room, const Point& from, const Point& to) {
  Corner last = room.outline.back();
  for (const Corner& next : room.outline) {
    if (SideOfLine(from, to, last) * SideOfLine(from, to, next) < 0 &&
        SideOfLine(last, next, from) * SideOfLine(last, next, to) < 0) {
      return false;
    }
    last = next;
  }
  return true;
}

class RoomPlaceFinder {
 public:
  RoomPlaceFinder(const Room& room, const World& world)
      : room_(room),
        world_(world),
        level_(world.LevelOf(room.space)),
        low_{std::ranges::min(room.outline, {}, &Corner::x).x,
             std::ranges::min(room.outline, {}, &Corner::y).y},
        high_{std::ranges::max(room.outline, {}, &Corner::x).x,
              std::ranges::max(room.outline, {}, &Corner::y).y} {}

  std::optional<Place> Find() const {
    const std::vector<MarkerIndex> markers = BestMarkers();
    if (markers.empty()) return std::nullopt;
    const std::vector<Point> samples = Samples(world_.markers[markers.front()].at.z);
    std::vector<Middle> middles;
    for (const MarkerIndex marker : markers) {
      const Point& at = world_.markers[marker].at;
      if (IsInRoom(at)) middles.push_back({marker, at});
    }
    for (const Point& sample : samples) AddMiddle(sample, markers, middles);
    if (middles.empty()) return std::nullopt;
    for (Middle& middle : middles) middle.rank = Rank(middle, samples);
    const Middle& best = *std::ranges::min_element(middles, {}, &Middle::rank);
    const Point& from = world_.markers[best.marker].at;
    return Place{.marker = best.marker,
                 .offset = {best.at.x - from.x, best.at.y - from.y, best.at.z - from.z},
                 .radius = RadiusToCover(room_, best.at)};
  }

 private:
  struct Middle {
    MarkerIndex marker = 0;
    Point at;
    std::tuple<int64_t, bool, int32_t> rank;
  };

  bool IsInRoom(const Point& point) const {
    return point.x >= low_.x && point.x <= high_.x && point.y >= low_.y && point.y <= high_.y &&
           world_.rooms.At(point) == &room_;
  }

  int32_t HeightInRoom(int32_t z) const {
    return room_.height ? std::clamp(z, room_.height->low, room_.height->high - 1) : z;
  }

  // Lower is better. A marker with a `when` would close the whole room, so it is the last resort.
  int GradeOf(const Marker& marker) const {
    return (marker.when.empty() ? 0 : 4) + (IsInRoom(marker.at) ? 0 : 2) +
           (marker.generated ? 1 : 0);
  }

  // Those of the best grade, nearest to the room's centre first.
  std::vector<MarkerIndex> BestMarkers() const {
    std::vector<std::tuple<int, int64_t, MarkerIndex>> ranked;
    for (MarkerIndex index = 0; index < world_.markers.size(); ++index) {
      const Marker& marker = world_.markers[index];
      if (marker.at.space != room_.space) continue;
      if (level_ != nullptr && marker.triangle == ground::kNoTriangle) continue;
      const Point centre{(low_.x + high_.x) / 2, (low_.y + high_.y) / 2, HeightInRoom(marker.at.z)};
      ranked.emplace_back(GradeOf(marker), base::Distance(marker.at, centre), index);
    }
    const auto end = ranked.begin() + std::min<ptrdiff_t>(std::ssize(ranked), kMaxRoomMarkers);
    std::ranges::partial_sort(ranked, end);
    std::vector<MarkerIndex> best;
    for (const auto& [grade, distance, index] : std::ranges::subrange(ranked.begin(), end)) {
      if (grade == std::get<0>(ranked.front())) best.push_back(index);
    }
    return best;
  }

  // Points spread over the room: a grid, and one inside some corners in case the room is narrow.
  std::vector<Point> Samples(int32_t z) const {
    std::vector<Point> samples;
    const auto add = [&](int64_t x, int64_t y) {
      const Point point{static_cast<int32_t>(x), static_cast<int32_t>(y), HeightInRoom(z),
                        room_.space};
      if (IsInRoom(point)) samples.push_back(point);
    };
    const auto along = [](int64_t low, int64_t high, int64_t cell) {
      return low + (high - low) * (2 * cell + 1) / (2 * kRoomGridSide);
    };
    for (int64_t cell = 0; cell < kRoomGridSide * kRoomGridSide; ++cell) {
      add(along(low_.x, high_.x, cell % kRoomGridSide),
          along(low_.y, high_.y, cell / kRoomGridSide));
    }
    const std::vector<Corner>& corners = room_.outline;
    for (size_t i = 0; i < corners.size(); i += corners.size() / kMaxCornerSamples + 1) {
      const Corner& next = corners[(i + 1) % corners.size()];
      const Corner& last = corners[(i + 2) % corners.size()];
      add((int64_t{corners[i].x} + next.x + last.x) / 3,
          (int64_t{corners[i].y} + next.y + last.y) / 3);
    }
    return samples;
  }

  // Adds `point` with the nearest of `markers` that leads to it. On a level it must be ground.
  void AddMiddle(Point point, std::vector<MarkerIndex> markers,
                 std::vector<Middle>& middles) const {
    if (level_ != nullptr) {
      const std::optional<ground::Position> on_ground = level_->mesh->Locate(point);
      if (!on_ground || !IsInRoom(on_ground->point)) return;
      point = on_ground->point;
      const auto& triangles = level_->mesh->triangles();
      const uint32_t island = triangles[on_ground->triangle].island;
      std::erase_if(markers, [&](MarkerIndex marker) {
        return triangles[world_.markers[marker].triangle].island != island;
      });
    }
    if (markers.empty()) return;
    const auto distance = [&](MarkerIndex marker) {
      return base::Distance(world_.markers[marker].at, point);
    };
    middles.push_back({std::ranges::min(markers, {}, distance), point});
  }

  // Lower is better: the least out of sight, then at a marker, then the most central.
  std::tuple<int64_t, bool, int32_t> Rank(const Middle& middle,
                                          const std::vector<Point>& samples) const {
    const int64_t hidden = std::ranges::count_if(
        samples, [&](const Point& sample) { return !IsInSightInRoom(room_, middle.at, sample); });
    return {hidden, middle.at != world_.markers[middle.marker].at, RadiusToCover(room_, middle.at)};
  }

  const Room& room_;
  const World& world_;
  const Level* level_;
  Corner low_;  // Of the room's bounding box.
  Corner high_;
};

}  // namespace

int32_t RadiusToCover(const Room& room, const Point& middle) {
  int64_t furthest = 0;
  for (const auto [x, y] : room.outline) {
    furthest = std::max(furthest, base::Distance({x, y, middle.z}, middle));
  }
  return static_cast<int32_t>(furthest + 1);  // The distance is rounded.
}

std::optional<Place> RoomPlaces::Of(const Room& room, const World& world) {
  const auto [known, is_new] = known_.try_emplace(&room);
  if (is_new) known->second = RoomPlaceFinder(room, world).Find();
  return known->second;
}

}  // namespace belfry::content
