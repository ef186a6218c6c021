#pragma once

#include <optional>
#include <string>
#include <vector>

#include "belfry/client.h"

// Conversion to human-readable text.
namespace belfry::cli {

// "d1 06:40:12": always with seconds, so that columns line up.
std::string FormatWithSeconds(GameTime time);

// "12 s".
std::string FormatSeconds(int64_t ms);

std::string OnOrOff(bool on);

// "a, b, c". The short form truncates a long list: "a, b, c and 7 more".
std::string ToText(const std::vector<std::string>& names);
std::string ToShortText(const std::vector<std::string>& names);

// "30000,0", with z and the space where it has them.
std::string ToText(const Point& point);

// "d1 06:40, running, rate 60".
std::string ToText(const Clock& clock);

// "mon, day 1 of core:spring".
std::string ToText(const Date& date);

// "all within 5000 mm of 0,0".
std::string ToText(const Area& area);

// The end time of an order or a raid that a shard has returned, or "-" if it has none.
std::string ToText(const Expiry& expiry);

// "2:41", as `events --after` takes it.
std::string ToText(const Cursor& cursor);

// "order feast", "the game".
std::string DriverToText(Driver driver, const std::string& id);

// ", following my:hal" or ", until d1 17:00", or empty if it does neither.
std::string LeaderAndUntilToText(const Npc& npc);

// "walking from bakery to square, arriving d1 12:00:00".
std::string ToText(const Npc& npc);

// "wary (trust 10, fear 20, intimacy 0)".
std::string ToText(const Relationship& relationship);

// When a standing NPC should set off: "never", "as soon as it can" or "at d1 06:40:12".
std::string SetOffToText(std::optional<GameTime> set_off, GameTime now);

}  // namespace belfry::cli
