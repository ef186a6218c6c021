#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "unit/sim/days/fixtures.h"

// Towns in which the cook follows the baker.
namespace belfry::sim::days {

inline std::string FollowPlan(std::string_view leader, int x = -1000, int y = 0) {
  return absl::StrFormat(R"({"mode": "follow", "leader": "%s", "offset_mm": [%d, %d]})", leader, x,
                         y);
}

// All day it follows, or else sits in the tavern.
inline std::vector<std::string> Following(std::string_view leader, int x = -1000, int y = 0) {
  return {EntryOf("01:00", {FollowPlan(leader, x, y), PlanAt("sit", "tavern")})};
}

// The cook follows the baker, who walks to the square from 11:45 to noon.
inline Bakery Couple(int x = -1000, int y = 0, Bakery bakery = {}) {
  bakery.world_fields += kSixMetresAMinute;
  return With(std::move(bakery), "t:cook", Following("t:baker", x, y));
}

inline Bakery Procession() { return With(Couple(), "t:dog", Following("t:cook")); }

// The cook has these entries, and is at home from one at night.
inline Bakery CookWho(std::vector<std::string> entries) {
  entries.push_back(Entry("01:00", "home", "home"));
  return With({.world_fields = kSixMetresAMinute}, "t:cook", entries);
}

inline std::vector<std::string_view> States(const Town& town) {
  std::vector<std::string_view> states;
  for (const NpcIndex npc : town.simulation().roster().by_id()) {
    states.push_back(NameOf(town.npc(npc).state));
  }
  return states;
}

inline int64_t Gap(const Town& town) {
  return Distance(town.Position(kCook), town.Position(kBaker));
}

// Until `end`, the cook stays with the baker, never goes over twice his speed, and never enters a
// wall of the yard if there is one.
inline void ExpectCompany(Town& town, std::string_view end, double offset_mm,
                          const TileYard* yard = nullptr) {
  Point last = town.Position(kCook);
  RunInSteps(town, end, 2s, [&] {
    const Point at = town.Position(kCook);
    SCOPED_TRACE(base::FormatTime(town.now()) + " at " + testing::PrintToString(at));
    EXPECT_LE(Gap(town), 2 * offset_mm + 2000);
    EXPECT_LE(Distance(last, at), 410);
    EXPECT_NE(town.npc(kCook).state, State::kHurrying);
    EXPECT_FALSE(yard != nullptr && yard->IsBlocked(at));
    last = at;
  });
}

inline Plan OrderToFollow(const std::string& leader) {
  const Act act{.mode = Mode::kFollow, .leader = leader};
  return {.act = act, .places = {{.offset = {-1000, 0}}}};
}

}  // namespace belfry::sim::days
