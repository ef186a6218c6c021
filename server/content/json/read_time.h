#pragma once

#include <chrono>
#include <optional>

#include "content/json/value.h"

namespace belfry::content {

// A day's entries may start until 29:59.
inline constexpr int kLastHour = 29;

// A time of day in whole minutes, up to the end of `last_hour`.
std::optional<std::chrono::minutes> ReadTimeOfDay(const Value& time, int last_hour = kLastHour);

// How long after `start` an "until" is, which is at most a day. A time at or before `start` is on
// the next day.
std::optional<std::chrono::minutes> ReadUntil(const Value& until,
                                              std::optional<std::chrono::minutes> start);

}  // namespace belfry::content
