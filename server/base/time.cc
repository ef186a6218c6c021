#include "base/time.h"

#include <absl/strings/str_format.h>

#include <charconv>
#include <cmath>

namespace belfry::base {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;

bool Take(std::string_view& text, char expected) {
  if (!text.starts_with(expected)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<int64_t> ToNumber(std::string_view digits, size_t min_digits, int64_t max) {
  int64_t number = 0;
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (result.ec != std::errc() || digits.size() < min_digits || number > max) return std::nullopt;
  return number;
}

// Hours, minutes or seconds.
std::optional<int64_t> TakePart(std::string_view& text, size_t min_digits, int64_t max) {
  const std::string_view digits = TakeDigits(text);
  return digits.size() > 2 ? std::nullopt : ToNumber(digits, min_digits, max);
}

std::optional<GameTime> TakeDay(std::string_view& text) {
  const int64_t sign = Take(text, '-') ? -1 : 1;
  const auto day = ToNumber(TakeDigits(text), 1, kTimeLimit / kDay - 1);
  if (!day || !Take(text, ' ')) return std::nullopt;
  while (text.starts_with(' ')) text.remove_prefix(1);
  return GameTime((sign * *day - 1) * kDay);
}

std::optional<GameDuration> TakeSeconds(std::string_view& text) {
  const auto second = TakePart(text, 2, 59);
  if (!second) return std::nullopt;
  if (!Take(text, '.')) return seconds(*second);
  std::string fraction(TakeDigits(text));
  if (fraction.empty() || fraction.size() > 3) return std::nullopt;
  fraction.resize(3, '0');
  return seconds(*second) + GameDuration(std::stoi(fraction));
}

}  // namespace

GameDuration FromHours(double hours) { return GameDuration(std::llround(hours * 3'600'000)); }

GameTime TimeOfHour(GameTime now, GameDuration time_of_day) {
  const GameTime earliest = now - std::chrono::hours(1);
  const GameTime time = MidnightBefore(earliest) + time_of_day % kDay;
  return time < earliest ? time + kDay : time;
}

std::optional<WrittenTime> ParseTime(std::string_view text, int last_hour) {
  WrittenTime time;
  if (Take(text, 'd')) {
    time.midnight = TakeDay(text);
    if (!time.midnight) return std::nullopt;
  }
  const auto hour = TakePart(text, 1, last_hour);
  if (!hour || !Take(text, ':')) return std::nullopt;
  const auto minute = TakePart(text, 2, 59);
  const auto rest = Take(text, ':') ? TakeSeconds(text) : GameDuration(0);
  if (!minute || !rest || !text.empty()) return std::nullopt;
  time.time_of_day = hours(*hour) + minutes(*minute) + *rest;
  return time;
}

std::string FormatTime(GameTime time) {
  const GameTime midnight = MidnightBefore(time);
  const std::chrono::hh_mm_ss clock(time - midnight);
  std::string text = absl::StrFormat("d%d %02d:%02d", midnight.time_since_epoch() / kDay + 1,
                                     clock.hours().count(), clock.minutes().count());
  const int64_t second = clock.seconds().count();
  const int64_t milli = clock.subseconds().count();
  if (second != 0 || milli != 0) absl::StrAppendFormat(&text, ":%02d", second);
  if (milli != 0) absl::StrAppendFormat(&text, ".%03d", milli);
  return text;
}

}  // namespace belfry::base
