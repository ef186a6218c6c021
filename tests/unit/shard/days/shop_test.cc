#include <string>

#include "unit/shard/support/market_town.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;

TEST(Shop, AWatchHasTheClosingTimeOfEachEntryEvenIfThePlanStaysTheSame) {
  MarketRig rig(R"(, {"kind": "npc", "id": "m:meg", "routine": "m:selling"},
    {"kind": "routine", "id": "m:selling", "home": "gate", "entries": [
      {"at": "09:00", "until": "13:00", "plans": [{"mode": "work", "place": "market"}]},
      {"at": "13:00", "until": "17:00", "plans": [{"mode": "work", "place": "market"}]},
      {"at": "17:30", "plans": [{"mode": "home"}]}]})");
  const WatchClient& viewer = rig.Watch(Text{"area { everything {} }"});
  const auto meg = [&] { return viewer.npcs.begin()->second.activity(); };
  EXPECT_EQ(meg().until_ms(), Ms("13:00"));
  rig.Reach("14:00");
  EXPECT_EQ(meg().until_ms(), Ms("17:00"));
  rig.Reach("18:00");
  EXPECT_FALSE(meg().has_until_ms());
}

TEST(Shop, TheMapSaysWhichSeatsAreALineAndWhatTheyAreFor) {
  MarketRig rig(R"(, {"kind": "marker", "id": "bench", "at_mm": [0, 9000], "seats": [{}]},
    {"kind": "marker", "id": "counter", "at_mm": [0, 5000], "queue": true,
     "seats": [{"for": ["visit", "work"]}]})");
  const auto map = rig.shard().queries().GetMap({});
  EXPECT_FALSE(map->markers(0).queue());
  EXPECT_THAT(map->markers(0).seats(0).modes(), ElementsAre(v1::MODE_SIT));
  EXPECT_TRUE(map->markers(1).queue());
  EXPECT_THAT(map->markers(1).seats(0).modes(), ElementsAre(v1::MODE_WORK, v1::MODE_VISIT));
}

}  // namespace
}  // namespace belfry::test
