#include "belfry/map.h"

#include <algorithm>

namespace belfry {
namespace {

// A modulo that is never negative.
int64_t FloorMod(int64_t count, int64_t length) { return (count % length + length) % length; }

// Point in polygon, by ray casting to the east. A point on the outline is inside.
bool Encloses(const std::vector<Room::Corner>& outline, int64_t x, int64_t y) {
  bool inside = false;
  for (size_t i = 0; i < outline.size(); ++i) {
    const Room::Corner& a = outline[i];
    const Room::Corner& b = outline[(i + 1) % outline.size()];
    const int64_t side = (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
    if (side == 0 && (a.x - x) * (b.x - x) + (a.y - y) * (b.y - y) <= 0) return true;
    if ((a.y > y) != (b.y > y) && (side > 0) == (b.y > a.y)) inside = !inside;
  }
  return inside;
}

}  // namespace

const Room* RoomAt(std::span<const Room> rooms, const Point& point) {
  const auto found = std::ranges::find_if(rooms, [&](const Room& room) {
    const bool on_storey =
        !room.height || (room.height->low <= point.z && point.z < room.height->high);
    return on_storey && room.space == point.space && Encloses(room.outline, point.x, point.y);
  });
  return found == rooms.end() ? nullptr : &*found;
}

Date Calendar::DateOf(GameTime time) const {
  if (seasons.empty() || weekdays.empty() || days_per_season < 1) return {};
  const int64_t days = std::chrono::floor<std::chrono::days>(time).time_since_epoch().count();
  const int64_t of_year = FloorMod(days, std::ssize(seasons) * days_per_season);
  return {.season = seasons[of_year / days_per_season],
          .day = static_cast<int32_t>(of_year % days_per_season) + 1,
          .weekday = weekdays[FloorMod(days, std::ssize(weekdays))]};
}

}  // namespace belfry
