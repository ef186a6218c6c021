#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "unit/shard/support/inn_rig.h"
#include "unit/shard/support/market_town.h"

namespace belfry::test {
namespace {

using testing::IsEmpty;

// He is out of the world, at the gate, from 17:00 until 08:50.
constexpr char kPedlar[] = R"(, {"kind": "npc", "id": "m:pedlar", "routine": "m:peddling"},
  {"kind": "routine", "id": "m:peddling", "home": "gate", "entries": [
    {"at": "09:00", "plans": [{"mode": "work", "place": "market"}]},
    {"at": "17:00", "plans": [{"mode": "away"}]}]})";

std::vector<const WatchClient*> WatchTheGateInEveryWay(Rig& rig) {
  return {&rig.Watch(Text{"area { circle { radius_mm: 9000 } }"}),
          &rig.Watch(Text{"area { box { max { x_mm: 9000 y_mm: 9000 } } }"}),
          &rig.Watch(Text{"area { everything {} } held_npc_ids: 'm:pedlar'"}),
          &rig.Watch(Text{"area { npcs { ids: 'm:pedlar' } }"})};
}

void ExpectAllToHave(const std::vector<const WatchClient*>& viewers, const Ids& ids) {
  for (size_t i = 0; i < viewers.size(); ++i) EXPECT_EQ(viewers[i]->Ids(), ids) << "watch " << i;
}

TEST(Away, AnNpcLeavesEveryWatchAndSceneAndEntersWhenItSetsOff) {
  // With few NPCs each change is distributed in bulk, and with many one by one.
  for (const char* others :
       {"", R"(, {"kind": "crowd", "id": "m:far", "count": 30, "routines": ["m:milling"]},
         {"kind": "routine", "id": "m:milling", "home": "mill", "entries": [{"at": "06:00", "plans": [{"mode": "home"}]}]})"}) {
    MarketRig rig(std::string(kPedlar) + others);
    const auto viewers = WatchTheGateInEveryWay(rig);
    const SceneClient& client = rig.Follow(Text{"viewpoint { player_id: 'ann' position {} }"});
    for (const auto& [time, is_there] :
         {std::pair("16:59:50", 1), std::pair("17:00", 0), std::pair("d2 08:50:10", 1)}) {
      rig.Reach(time);
      for (const WatchClient* viewer : viewers)
        EXPECT_EQ(std::ranges::count(viewer->Ids(), "m:pedlar"), is_there) << time;
      EXPECT_EQ(client.scene.members_size(), is_there) << time;
    }
  }
}

TEST(Away, WatchesThatBeginOrSeeItSpawnedMeanwhileGetItOnlyWhenItComesBack) {
  MarketRig rig(kPedlar);
  rig.Reach("18:00");
  rig.Restart();
  const auto viewers = WatchTheGateInEveryWay(rig);
  ExpectAllToHave(viewers, {});
  ASSERT_OK(rig.Remove("m:pedlar"));
  const auto later = WatchTheGateInEveryWay(rig);
  ASSERT_OK(rig.Spawn("id: 'm:pedlar'"));
  rig.Pass(1s);
  ExpectAllToHave(later, {});
  rig.Reach("d2 08:50:10");
  ExpectAllToHave(viewers, {"m:pedlar"});
  ExpectAllToHave(later, {"m:pedlar"});
}

TEST(Away, ControlBringsItIntoWatchesAndItsReleaseTakesItOut) {
  MarketRig rig(kPedlar);
  rig.Reach("18:00");
  const auto viewers = WatchTheGateInEveryWay(rig);
  const std::string token = rig.Take("m:pedlar")->token();
  rig.Pass(1s);
  ExpectAllToHave(viewers, {"m:pedlar"});
  rig.Release(token);
  rig.Pass(1s);
  ExpectAllToHave(viewers, {});
}

TEST(Away, QueriesStillHaveItAndSaySo) {
  MarketRig rig(kPedlar);
  EXPECT_THAT(rig.shard().queries().ListNpcs(Text{"away: true"})->npcs(), IsEmpty());
  rig.Reach("16:55");
  EXPECT_FALSE(rig.Npc("m:pedlar").away());
  rig.Reach("18:00");
  EXPECT_TRUE(rig.Npc("m:pedlar").away());
  EXPECT_EQ(rig.Npc("m:pedlar").demeanour(), "absent");
  EXPECT_EQ(rig.shard().queries().ListNpcs(Text{"away: true"})->npcs_size(), 1);
}

TEST(Away, ATalkIsRefusedWithTheTimeOfItsReturnWhereverThePlayerIs) {
  MarketRig rig(kPedlar);
  rig.Reach("18:00");
  for (const std::string position : {"player_position {}", "player_position { x_mm: 90000 }", ""}) {
    const absl::Status status =
        rig.shard().talks().Begin(Text{"npc_id: 'm:pedlar' player_id: 'ann' " + position}).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kFailedPrecondition);
    EXPECT_EQ(ReasonOf(status), "NPC_AWAY");
    EXPECT_EQ(status.message(), "m:pedlar is away; try again at d2 08:50");
    EXPECT_EQ(RetryAtOf(status), absl::StrCat(Ms("d2 08:50")));
  }
}

TEST(Away, OneThatStaysAwayNamesNoTimeToTryAgain) {
  MarketRig rig(Edited(kPedlar, R"("work", "place": "market")", R"("away")"));
  const absl::Status status = rig.Talk("m:pedlar").status();
  EXPECT_EQ(ReasonOf(status), "NPC_AWAY");
  EXPECT_EQ(status.message(), "m:pedlar is away for at least a week");
}

}  // namespace
}  // namespace belfry::test
