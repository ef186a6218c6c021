#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "content/model/draw.h"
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
  int32_t number = 0;  // Days since d1.
};

// It repeats in both directions from d1, the first day of the first season and the first weekday.
struct Calendar {
  std::vector<std::string> seasons = {"core:spring", "core:summer", "core:autumn", "core:winter"};
  int days_per_season = 28;
  std::vector<std::string> weekdays = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};

  bool operator==(const Calendar&) const = default;

  Date DateOf(GameTime time) const;
};

// A bitmask of the calendar's seasons or weekdays. Zero means any.
using Choices = uint32_t;

constexpr bool Allows(Choices choices, int choice) {
  return choices == 0 || (choices >> choice & 1) != 0;
}

// The `chance` of a `when`. It is drawn once for each day.
struct Chance {
  static constexpr uint32_t kCertain = 1'000'000;

  uint32_t millionths = kCertain;

  // Made of the world's seed and of what identifies the line that has the chance, so that editing
  // another line does not change it. Left at its default if the chance is certain.
  Draw key;

  auto operator<=>(const Chance&) const = default;

  bool is_certain() const { return millionths == kCertain; }

  // `npc_seed` is 0 for a draw that is the same for everyone: a marker's, a way's or a flag's.
  bool Holds(const Date& date, uint32_t npc_seed) const {
    return is_certain() || key.With(npc_seed).With(date.number).Below(kCertain) < millionths;
  }
};

// A `when`. It holds if all its parts do, and so the empty one always holds.
struct Condition {
  Choices seasons = 0;
  Choices weekdays = 0;
  std::vector<int> days;  // Sorted. Empty means any.
  std::vector<FlagIndex> flags;
  std::vector<FlagIndex> not_flags;
  Chance chance;

  auto operator<=>(const Condition&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Condition& when) {
    return Hash::combine(std::move(hash), when.seasons, when.weekdays, when.days, when.flags,
                         when.not_flags, when.chance.key.Below(int64_t{1} << 32));
  }

  bool empty() const { return *this == Condition(); }

  // `is_on` has an item for each of the world's flags.
  bool Holds(const Date& date, const std::vector<bool>& is_on, uint32_t npc_seed = 0) const {
    return HoldsButForChance(date, is_on) && chance.Holds(date, npc_seed);
  }
  bool HoldsButForChance(const Date& date, const std::vector<bool>& is_on) const;
};

// A flag that the clock sets. It is on from `from` to `until` on each day for which `when` holds.
struct FlagSchedule {
  FlagIndex flag = 0;
  GameDuration from{};              // After that day's midnight. Less than a day.
  GameDuration until = base::kDay;  // After `from`, by at most a day.
  Condition when;                   // It names no flag that has a schedule.

  bool operator==(const FlagSchedule&) const = default;
};

}  // namespace belfry::content
