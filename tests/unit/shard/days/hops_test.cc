#include <algorithm>

#include "unit/shard/support/market_town.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr char kDog[] = R"(, {"kind": "npc", "id": "m:dog", "routine": "m:roaming"},
  {"kind": "routine", "id": "m:roaming", "home": "gate", "entries": [
    {"at": "08:00", "plans": [{"mode": "wander", "place": {"marker": "market", "radius_mm": 6000}}]},
    {"at": "20:00", "plans": [{"mode": "home"}]}]})";

TEST(Hops, AreSeenByWatchesAndLeftOutOfTheLog) {
  MarketRig rig(kDog);
  const WatchClient& viewer = rig.Watch(Text{"area { everything {} }"});
  const std::string before = Where(viewer.npcs.begin()->second.activity());
  const uint64_t events = rig.shard().GetStatus().event_count();
  rig.Reach("13:00");
  EXPECT_NE(Where(viewer.npcs.begin()->second.activity()), before);
  EXPECT_EQ(viewer.npcs.begin()->second.activity().demeanour(), "unhurried");
  EXPECT_EQ(rig.shard().GetStatus().event_count(), events);
}

TEST(Hops, GoOnlyToTheStreamsThatAskAndAreRecordedOnlyWhileOneIsOpen) {
  MarketRig rig(kDog);
  EventClient& plain = rig.Read();
  EventClient& first = rig.Read(Text{"filter { hops: true }"});
  EventClient& second = rig.Read(Text{"filter { hops: true }"});
  rig.shard().EndWatch(first);
  rig.shard().EndWatch(first);
  rig.Reach("13:00");
  EXPECT_GT(second.events.size(), 10);
  EXPECT_TRUE(std::ranges::all_of(second.events, &v1::Event::hop));
  EXPECT_THAT(plain.events, IsEmpty());

  rig.shard().EndWatch(second);
  const uint64_t events = rig.shard().GetStatus().event_count();
  rig.Reach("21:00");
  EXPECT_THAT(plain.TakeLines(),
              ElementsAre(testing::HasSubstr("SET_OFF m:dog"), "d1 20:00 ARRIVED m:dog"));
  EXPECT_EQ(rig.shard().GetStatus().event_count(), events + 2);
}

}  // namespace
}  // namespace belfry::test
