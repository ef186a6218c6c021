#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "content/model/types.h"

namespace belfry::content {

using FlagIndex = uint32_t;

inline constexpr size_t kMaxSeasons = 16;
inline constexpr size_t kMaxWeekdays = 32;
inline constexpr int kMaxDaysPerSeason = 1000;

// A day's place in the calendar.
struct Date {
  int season = 0;
  int day = 1;  // Of the season, from 1.
  int weekday = 0;
};

// It repeats in both directions from d1, the first day of the first season and the first weekday.
struct Calendar {
  std::vector<std::string> seasons = {"core:spring", "core:summer", "core:autumn", "core:winter"};
  int days_per_season = 28;
  std::vector<std::string> weekdays = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};

  Date DateOf(GameTime time) const;
};

// A bitmask of the calendar's seasons or weekdays. Zero means any.
using Choices = uint32_t;

constexpr bool Allows(Choices choices, int choice) {
  return choices == 0 || (choices >> choice & 1) != 0;
}

// A `when`. It holds if all its parts do, and so the empty one always holds.
struct Condition {
  Choices seasons = 0;
  Choices weekdays = 0;
  std::vector<int> days;  // Sorted. Empty means any.
  std::vector<FlagIndex> flags;
  std::vector<FlagIndex> not_flags;

  auto operator<=>(const Condition&) const = default;

  bool empty() const { return *this == Condition(); }

  // `is_on` has an item for each of the world's flags.
  bool Holds(const Date& date, const std::vector<bool>& is_on) const;
};

}  // namespace belfry::content
