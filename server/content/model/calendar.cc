#include "content/model/calendar.h"

#include <algorithm>

namespace belfry::content {
namespace {

int Wrapped(int64_t value, int64_t period) {
  return static_cast<int>((value % period + period) % period);
}

}  // namespace

Date Calendar::DateOf(GameTime time) const {
  const int64_t day = base::MidnightBefore(time).time_since_epoch() / base::kDay;
  const int of_year = Wrapped(day, std::ssize(seasons) * days_per_season);
  return {.season = of_year / days_per_season,
          .day = of_year % days_per_season + 1,
          .weekday = Wrapped(day, std::ssize(weekdays)),
          .number = static_cast<int32_t>(day)};
}

bool Condition::HoldsButForChance(const Date& date, const std::vector<bool>& is_on) const {
  const auto on = [&](FlagIndex flag) { return is_on[flag]; };
  return Allows(seasons, date.season) && Allows(weekdays, date.weekday) &&
         (days.empty() || std::ranges::binary_search(days, date.day)) &&
         std::ranges::all_of(flags, on) && std::ranges::none_of(not_flags, on);
}

}  // namespace belfry::content
