#include "cli/format/text.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/time.h"

namespace belfry::cli {
namespace {

std::string FollowingToText(const Npc& npc) {
  return npc.leader_id.empty() ? "" : ", following " + npc.leader_id;
}

std::string ActivityToText(const Npc& npc) {
  if (!npc.walk.empty()) {
    return absl::StrCat(std::string(NameOf(npc.state)), " from ", npc.place, " to ", npc.to,
                        ", arriving ", FormatWithSeconds(npc.walk.back().time),
                        FollowingToText(npc));
  }
  if (npc.state == State::kTalking) {
    return npc.to.empty() ? "talking at " + npc.place : "talking on the way to " + npc.to;
  }
  if (npc.driver == Driver::kGame) return "off its timetable";
  if (!npc.cut_off_from.empty()) return "waiting for an open way to " + npc.cut_off_from;
  if (npc.away) return "away, having left at " + npc.place;
  std::string words = absl::StrCat("at ", npc.place, " (", std::string(NameOf(npc.mode)));
  if (npc.seat) absl::StrAppend(&words, ", seat ", *npc.seat);
  if (!npc.partners.empty()) absl::StrAppend(&words, ", with ", ToShortText(npc.partners));
  return words + LeaderAndUntilToText(npc) + ")";
}

}  // namespace

std::string FormatWithSeconds(GameTime time) {
  const auto whole = std::chrono::floor<std::chrono::seconds>(time);
  const bool on_the_minute = whole == std::chrono::floor<std::chrono::minutes>(time);
  return base::FormatTime(whole) + (on_the_minute ? ":00" : "");
}

std::string FormatSeconds(int64_t ms) { return absl::StrCat(ms / 1000, " s"); }

std::string OnOrOff(bool on) { return on ? "on" : "off"; }

std::string ToText(const std::vector<std::string>& names) { return absl::StrJoin(names, ", "); }

std::string ToShortText(const std::vector<std::string>& names) {
  constexpr int kShown = 3;
  if (names.size() <= kShown + 1) return ToText(names);
  return absl::StrCat(absl::StrJoin(names.begin(), names.begin() + kShown, ", "), " and ",
                      names.size() - kShown, " more");
}

std::string ToText(const Point& point) {
  std::string words = absl::StrCat(point.x, ",", point.y);
  if (point.z != 0) absl::StrAppend(&words, ",", point.z);
  if (!point.space.empty()) absl::StrAppend(&words, " in ", point.space);
  return words;
}

std::string ToText(const Clock& clock) {
  return absl::StrCat(base::FormatTime(clock.time), clock.paused ? ", paused" : ", running",
                      ", rate ", clock.rate, clock.following ? ", following the game" : "");
}

std::string ToText(const Date& date) {
  return absl::StrCat(date.weekday, ", day ", date.day, " of ", date.season);
}

std::string ToText(const Area& area) {
  if (const auto* circle = std::get_if<Circle>(&area)) {
    return absl::StrCat("all within ", circle->radius_mm, " mm of ", ToText(circle->center));
  }
  if (const auto* box = std::get_if<Box>(&area)) {
    return "all from " + ToText(Point{box->min.x, box->min.y}) + " to " + ToText(box->max);
  }
  const auto* named = std::get_if<NamedNpcs>(&area);
  return named != nullptr ? ToShortText(named->ids) : "everyone";
}

std::string ToText(const Expiry& expiry) {
  const auto* time = std::get_if<GameTime>(&expiry);
  return time != nullptr ? base::FormatTime(*time) : "-";
}

std::string ToText(const Cursor& cursor) {
  return absl::StrCat(cursor.epoch, ":", cursor.revision);
}

std::string DriverToText(Driver driver, const std::string& id) {
  const std::string name(NameOf(driver));
  return id.empty() ? "the " + name : name + " " + id;
}

std::string LeaderAndUntilToText(const Npc& npc) {
  return FollowingToText(npc) + (npc.until ? ", until " + base::FormatTime(*npc.until) : "");
}

std::string ToText(const Npc& npc) {
  if (npc.driver == Driver::kTimetable) return ActivityToText(npc);
  return ActivityToText(npc) + ", driven by " + DriverToText(npc.driver, npc.driver_id);
}

std::string ToText(const Relationship& relationship) {
  const auto [trust, fear, intimacy] = relationship.feelings;
  return absl::StrCat(relationship.demeanour, " (trust ", trust, ", fear ", fear, ", intimacy ",
                      intimacy, ")");
}

std::string SetOffToText(std::optional<GameTime> set_off, GameTime now) {
  if (!set_off) return "never";
  return *set_off <= now ? "as soon as it can" : "at " + FormatWithSeconds(*set_off);
}

}  // namespace belfry::cli
