#include "content/json/read_time.h"

#include <absl/strings/str_cat.h>

#include "base/time.h"

namespace belfry::content {

std::optional<std::chrono::minutes> ReadTimeOfDay(const Value& time, int last_hour) {
  if (!time.present()) return std::nullopt;
  const auto written =
      time.is_text() ? base::ParseTime(time.AsText().value_or(""), last_hour) : std::nullopt;
  if (!written || written->midnight ||
      written->time_of_day % std::chrono::minutes(1) != GameDuration(0)) {
    return time.MustBe(absl::StrCat(R"(hours and minutes from "00:00" to ")", last_hour,
                                    R"(:59", or from "12:00 AM" to "11:59 PM")"));
  }
  return std::chrono::floor<std::chrono::minutes>(written->time_of_day);
}

std::optional<std::chrono::minutes> ReadUntil(const Value& until,
                                              std::optional<std::chrono::minutes> start) {
  const std::optional<std::chrono::minutes> end = ReadTimeOfDay(until);
  if (!end || !start) return std::nullopt;
  std::chrono::minutes length = *end - *start;
  while (length.count() <= 0) length += std::chrono::days(1);
  if (length > base::kDay) return until.MustBe("at most 24 hours after the start");
  return length;
}

}  // namespace belfry::content
