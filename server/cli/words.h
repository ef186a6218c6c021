#pragma once

#include <optional>
#include <string>

#include "belfry/types.h"

// What people are shown.
namespace belfry::cli {

// "d1 06:40:12": always with seconds, so that columns line up.
std::string ToTheSecond(GameTime time);

// "30000,0", with z and the space where it has them.
std::string InWords(const Point& point);

// "d1 06:40, running, rate 60".
std::string InWords(const Clock& clock);

// "walking from bakery to square, arriving d1 12:00:00".
std::string InWords(const Npc& npc);

// When an NPC that stands should set off, as seen at `now`.
std::string SetOffInWords(std::optional<GameTime> set_off, GameTime now);

}  // namespace belfry::cli
