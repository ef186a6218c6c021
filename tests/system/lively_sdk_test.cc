#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "system/directed_hamlet.h"
#include "system/lively_village.h"
#include "system/relay.h"

namespace belfry::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class LivelySdk : public DirectedHamlet {
 protected:
  LivelySdk() : DirectedHamlet({"--paused"}, LivelyVillage()) {}
};

// A view, and every change of a flag that it has reported.
struct FlagWatcher {
  explicit FlagWatcher(const std::string& address) : game(address) {}

  [[nodiscard]] bool Until(const std::function<bool()>& condition) {
    return Eventually([&] {
      const Changes changes = game.view->Poll();
      EXPECT_TRUE(changes.flags.empty() || !changes.empty());
      heard.insert(heard.end(), changes.flags.begin(), changes.flags.end());
      return condition();
    });
  }

  [[nodiscard]] bool UntilLive(bool live = true) {
    return Until([&] { return game.view->live() == live; });
  }

  [[nodiscard]] bool UntilFlag(const std::string& name, bool on) {
    return Until([&] { return game.view->IsOn(name) == on; });
  }

  Game game;
  std::vector<Flag> heard;
};

TEST_F(LivelySdk, AViewHasThePublicFlagsAndTellsOfEachChange) {
  Got(director.SetFlags({{"rain", true}, {"plot", true}}));
  FlagWatcher watcher(shard.address());
  ASSERT_TRUE(watcher.UntilLive());
  EXPECT_THAT(watcher.game.view->public_flags(), ElementsAre("rain"));

  RunTo("22:00");
  ASSERT_TRUE(watcher.UntilFlag("night", true));
  Got(director.ChangeFlags({{"night", false}}, {"rain"}));
  ASSERT_TRUE(watcher.UntilFlag("rain", false));
  EXPECT_THAT(watcher.game.view->public_flags(), IsEmpty());
  EXPECT_THAT(watcher.heard, ElementsAre(Flag{"rain", true}, Flag{"night", true},
                                         Flag{"night", false}, Flag{"rain", false}));
}

TEST_F(LivelySdk, AViewThatReconnectsTellsOnlyOfFlagsThatChangedMeanwhile) {
  Got(director.SetFlag("rain", true));
  Relay relay(shard.address());
  FlagWatcher watcher(relay.address());
  ASSERT_TRUE(watcher.UntilLive());
  for (const bool rains : {true, false}) {
    relay.Set(Relay::Link::kCut);
    ASSERT_TRUE(watcher.UntilLive(false));
    Got(director.SetFlag("rain", rains));
    relay.Set(Relay::Link::kWhole);
    ASSERT_TRUE(watcher.UntilLive());
  }
  EXPECT_THAT(watcher.heard, ElementsAre(Flag{"rain", true}, Flag{"rain", false}));
}

TEST_F(LivelySdk, AScheduledFlagIsOverriddenUntilItIsReset) {
  Got(director.SetFlag("market", false));
  EXPECT_THAT(
      Got(director.DescribeFlags()),
      ElementsAre(FlagStatus{.name = "market", .scheduled = true, .overridden = true},
                  FlagStatus{.name = "night", .is_public = true, .scheduled = true},
                  FlagStatus{.name = "plot"}, FlagStatus{.name = "rain", .is_public = true}));
  EXPECT_TRUE(Got(director.ResetFlag("market")));
  EXPECT_THAT(Got(director.ListFlags()), Contains(Flag{"market", true}));
}

TEST_F(LivelySdk, AnNpcHasItsUntilAndItsLeaderAndAFollowerIsDrawnWhereTheShardHasIt) {
  EXPECT_EQ(game.view->Find("l:hal")->until, At("17:00"));
  EXPECT_EQ(game.view->Find("l:ida")->leader_id, "l:hal");

  RunTo("17:01");
  ASSERT_TRUE(Sees("l:ida", [](const Npc& npc) { return !npc.walk.empty(); }));
  const Npc follower = *game.view->Find("l:ida");
  for (const char* time : {"17:01:00.007", "17:04:31.7", "17:09"}) {
    RunTo(time);
    EXPECT_EQ(follower.PositionAt(At(time)), Get("l:ida").last_position) << time;
  }
}

TEST_F(LivelySdk, OneWhoIsAwayLeavesTheViewAndRefusesTalksUntilItsReturn) {
  RunTo("13:00");
  ASSERT_TRUE(game.Until([&] { return game.view->Find("l:pedlar") == nullptr; }));
  EXPECT_TRUE(Get("l:pedlar").away);
  const Error error = ErrorOf(game.TalkTo("l:pedlar", "ann")->started());
  EXPECT_EQ(error.code, ErrorCode::kRefused);
  EXPECT_EQ(error.reason, "NPC_AWAY");
  EXPECT_EQ(error.retry_at, At("d2 08:55"));
}

TEST_F(LivelySdk, OneWhoIsRemovedForATimeComesBackByItself) {
  EXPECT_EQ(Got(director.RemoveNpcsTemporarily({"l:hal"}, 8h)), At("18:00"));
  EXPECT_EQ(Got(director.RemoveNpcsTemporarily({"l:hal"}, At("11:00"))), At("11:00"));
  EXPECT_EQ(ErrorOf(game.client->GetNpc("l:hal")).code, ErrorCode::kNotFound);
  RunTo("11:00");
  EXPECT_EQ(Get("l:hal").place, "shop");
}

TEST_F(LivelySdk, AnOrderWithEveryKindOfPlanComesBackAsItWasGiven) {
  const Order order{
      .id = "all",
      .npc_ids = {"l:pedlar"},
      .plans = {{.mode = Mode::kFollow,
                 .when = {.chance = 0},
                 .leader_id = "l:hal",
                 .offset = Offset(),
                 .radius_mm = 2_m},
                {.mode = Mode::kWander, .wait = 1min, .longest_wait = 5min, .room = "yard"},
                {.talk = TalkPolicy::kNever, .any_of = {{"shop"}, {"gate"}}},
                {.mode = Mode::kPatrol, .places = {{.marker = "gate", .wait = 0s}, {"pen"}}},
                {.mode = Mode::kAway}}};
  Got(director.GiveOrder(order));
  EXPECT_EQ(Got(director.ListOrders()).at(0).plans, order.plans);
  EXPECT_EQ(Get("l:pedlar").mode, Mode::kWander);
}

TEST_F(LivelySdk, TheMapSaysWhatSeatsAreForAndWhichAreAQueue) {
  const Map map = Got(game.client->GetMap());
  EXPECT_FALSE(map.markers.at(0).queue);
  const Marker& counter = map.markers.at(1);
  EXPECT_TRUE(counter.queue);
  EXPECT_THAT(counter.seats.at(1).modes, ElementsAre(Mode::kVisit));
}

}  // namespace
}  // namespace belfry::test
