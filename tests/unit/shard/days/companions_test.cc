#include <string>

#include "unit/shard/support/market_town.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;

// Hal walks from the gate at 12:40 to the mill at 13:00, with Ida a metre behind.
constexpr char kCouple[] = R"(, {"kind": "npc", "id": "m:hal", "routine": "m:leading"},
  {"kind": "npc", "id": "m:ida", "routine": "m:following"},
  {"kind": "routine", "id": "m:leading", "home": "gate", "entries": [
    {"at": "06:00", "plans": [{"mode": "home"}]},
    {"at": "13:00", "plans": [{"mode": "work", "place": "mill"}]}]},
  {"kind": "routine", "id": "m:following", "home": "gate", "entries": [
    {"at": "06:00", "plans": [{"mode": "follow", "leader": "m:hal"}, {"mode": "home"}]}]})";

class Companions : public testing::Test {
 protected:
  Companions() { rig.Reach("12:45"); }

  // Keeps a talk going.
  void Chat(const std::string& token, std::chrono::seconds time) {
    for (; time > 0s; time -= 1s) {
      rig.Renew(token);
      rig.Pass(1s);
    }
  }

  MarketRig rig{kCouple};
};

TEST_F(Companions, AFollowerNamesItsLeaderAlsoInAScene) {
  EXPECT_EQ(rig.Npc("m:ida").leader_id(), "m:hal");
  EXPECT_EQ(rig.Npc("m:hal").leader_id(), "");
  const SceneClient& client =
      rig.Follow(Text{"viewpoint { player_id: 'a' position { x_mm: 30000 } }"});
  EXPECT_THAT(client.scene.text(), HasSubstr("id=m:ida state=walking mode=follow leader=m:hal "));
  rig.Reach("14:00");
  EXPECT_EQ(rig.Npc("m:ida").demeanour(), "companionable");
}

TEST_F(Companions, OneThatWaitsHasNoTalkAndTakesOneOfItsOwn) {
  const std::string with_ida = rig.Talk("m:ida", "ann")->token();
  rig.Pass(1s);
  EXPECT_EQ(Doing(rig.Npc("m:hal")), "talking");
  EXPECT_EQ(rig.shard().GetStatus().talk_count(), 1);

  const std::string with_hal = rig.Talk("m:hal", "bo")->token();
  rig.End(with_ida);
  rig.Pass(1s);
  EXPECT_EQ(Doing(rig.Npc("m:ida")), "talking");
  EXPECT_EQ(rig.Renew(with_hal).end(), v1::TALK_END_UNSPECIFIED);
  rig.End(with_hal);
  EXPECT_EQ(Doing(rig.Npc("m:hal")), "walking to mill");
  EXPECT_EQ(rig.Npc("m:ida").state(), v1::NPC_STATE_WALKING);
}

TEST_F(Companions, TalksWithEachInTurnCannotKeepThemLongerThanOneCould) {
  const std::string with_ida = rig.Talk("m:ida")->token();
  Chat(with_ida, 15s);
  rig.End(with_ida);
  const std::string with_hal = rig.Talk("m:hal")->token();
  Chat(with_hal, 6s);
  EXPECT_EQ(rig.Renew(with_hal).end(), v1::TALK_END_TOO_LONG);
  EXPECT_EQ(ReasonOf(rig.Talk("m:hal").status()), "NPC_KEPT_TOO_LONG");
  rig.Reach("14:00");
  ASSERT_OK(rig.Talk("m:hal"));
}

TEST_F(Companions, TimeOnTheWayBetweenTalksDoesNotCountAsKept) {
  const std::string token = rig.Talk("m:ida")->token();
  Chat(token, 2s);
  rig.End(token);
  rig.Pass(30s);
  ASSERT_OK(rig.Talk("m:hal"));
}

TEST_F(Companions, AfterACrashTheyAreWhereATalkLeftThem) {
  const std::string token = rig.Talk("m:hal")->token();
  rig.Reach("12:47");
  rig.End(token);
  rig.Reach("12:49");
  const std::string hal = Where(rig.Npc("m:hal"));
  const std::string ida = Where(rig.Npc("m:ida"));
  rig.Crash();
  rig.Reopen();
  EXPECT_EQ(Where(rig.Npc("m:hal")), hal);
  EXPECT_EQ(Where(rig.Npc("m:ida")), ida);
}

TEST_F(Companions, AStepOfTheClockSavesTheFollowerOfALeaderThatTheGameMoves) {
  rig.Reach("14:00");
  const std::string token = rig.Take("m:hal")->token();
  ASSERT_OK(rig.Report(token, "sequence: 1 position { x_mm: 60000 }"));
  rig.RunTo("14:30");
  const std::string ida = Where(rig.Npc("m:ida"));
  rig.Crash();
  rig.Reopen();
  EXPECT_EQ(Where(rig.Npc("m:ida")), ida);
}

TEST_F(Companions, AFollowerIsSavedWithTheRemovalOfItsLeader) {
  const std::string ida = Where(rig.Npc("m:ida"));
  rig.shard().Direct<v1::RemoveNpcsResponse, v1::RemoveNpcsRequest>(Text{"npc_ids: 'm:hal'"},
                                                                    [](const auto&) {});
  rig.RunDiskWhileTheLoopStalls();
  rig.Crash();
  rig.Reopen();
  EXPECT_EQ(rig.Everyone().size(), 1);
  EXPECT_EQ(Where(rig.Npc("m:ida")), ida);
}

}  // namespace
}  // namespace belfry::test
