#include "cli/words.h"

#include <absl/strings/str_cat.h>

#include "content/time.h"

namespace belfry::cli {

std::string ToTheSecond(GameTime time) {
  const auto whole = std::chrono::floor<std::chrono::seconds>(time);
  const bool on_the_minute = whole == std::chrono::floor<std::chrono::minutes>(time);
  return content::FormatTime(whole) + (on_the_minute ? ":00" : "");
}

std::string InWords(const Point& point) {
  std::string words = absl::StrCat(point.x, ",", point.y);
  if (point.z != 0) absl::StrAppend(&words, ",", point.z);
  if (!point.space.empty()) absl::StrAppend(&words, " in ", point.space);
  return words;
}

std::string InWords(const Clock& clock) {
  return absl::StrCat(content::FormatTime(clock.time), clock.paused ? ", paused" : ", running",
                      ", rate ", clock.rate, clock.following ? ", following the game" : "");
}

std::string InWords(const Npc& npc) {
  if (!npc.walk.empty()) {
    return absl::StrCat(std::string(NameOf(npc.state)), " from ", npc.place, " to ", npc.to,
                        ", arriving ", ToTheSecond(npc.walk.back().time));
  }
  if (npc.state != State::kTalking) {
    return absl::StrCat("at ", npc.place, " (", std::string(NameOf(npc.mode)), ")");
  }
  return npc.to.empty() ? "talking at " + npc.place : "talking on the way to " + npc.to;
}

std::string SetOffInWords(std::optional<GameTime> set_off, GameTime now) {
  if (!set_off) return "never";
  return *set_off <= now ? "as soon as it can" : "at " + ToTheSecond(*set_off);
}

}  // namespace belfry::cli
