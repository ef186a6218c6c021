#include "belfry/map.h"

namespace belfry {
namespace {

// From 0, also for a negative `count`.
int64_t PlaceInCycle(int64_t count, int64_t length) { return (count % length + length) % length; }

}  // namespace

Date Calendar::DateOf(GameTime time) const {
  if (seasons.empty() || weekdays.empty() || days_per_season < 1) return {};
  const int64_t days = std::chrono::floor<std::chrono::days>(time).time_since_epoch().count();
  const int64_t of_year = PlaceInCycle(days, std::ssize(seasons) * days_per_season);
  return {.season = seasons[of_year / days_per_season],
          .day = static_cast<int32_t>(of_year % days_per_season) + 1,
          .weekday = weekdays[PlaceInCycle(days, std::ssize(weekdays))]};
}

}  // namespace belfry
