#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kToTheGate =
    "npc_ids: 'h:ann' plans { mode: MODE_WORK places { marker: 'gate' } } ";
const std::string kOnTheSquare =
    "area { circle { center { x_mm: 60000 y_mm: 60000 } radius_mm: 40000 } } ";

// Ann and Bo chat on the square.
class Directing : public testing::Test {
 protected:
  Directing() { rig.RunTo("13:00"); }

  v1::Activity Ann() { return rig.Npc("h:ann"); }

  Rig rig{Hamlet()};
};

TEST_F(Directing, ClientsGetThePlanThePartnersTheSeatAndTheHabits) {
  const WatchClient& viewer = rig.Watch(Text{"area { npcs { ids: 'h:bo' } }"});
  const v1::Activity& bo = viewer.npcs.begin()->second.activity();
  EXPECT_THAT(bo.partners(), ElementsAre("h:ann"));
  EXPECT_EQ(bo.facing_deg(), 90);
  ASSERT_OK(rig.Order(kToTheGate + "duration_ms: 60000"));
  rig.Pass(50ms);
  EXPECT_THAT(bo.partners(), IsEmpty());
  EXPECT_EQ(bo.facing_deg(), 0);

  rig.SetTime("20:00");
  EXPECT_TRUE(Ann().has_seat());
  EXPECT_EQ(Ann().facing_deg(), 180);
  rig.SetTime("09:00");
  const v1::GetNpcResponse ann = rig.shard().queries().GetNpc(Text{"npc_id: 'h:ann'"}).value();
  EXPECT_EQ(ann.routine_id(), "h:ann_day");
  EXPECT_EQ(ann.npc().habits().ShortDebugString(), R"(idle: "yawn" topics: "geese")");
  EXPECT_THAT(ann.npc().activity().ShortDebugString(),
              HasSubstr(R"(animations: "feed" topics: "eggs" animals: "h:goose")"));
}

TEST_F(Directing, AWatcherOfAnInteriorSeesAWalkerComeInByTheDoor) {
  const WatchClient& inside =
      rig.Watch(Text{"area { circle { center { space: 'inn' } radius_mm: 9000 } }"});
  const WatchClient& outside =
      rig.Watch(Text{"area { circle { center { x_mm: 120000 y_mm: 60000 } radius_mm: 9000 } }"});
  rig.RunTo("18:59:29");
  EXPECT_THAT(inside.Ids(), IsEmpty());
  EXPECT_THAT(outside.Ids(), ElementsAre("h:ann"));
  rig.RunTo("18:59:30");
  EXPECT_THAT(inside.Ids(), ElementsAre("h:ann"));
  EXPECT_THAT(outside.Ids(), IsEmpty());
  EXPECT_EQ(Ann().walk().duration_ms_size(), 3) << "to the porch, the inn and the seat";
}

TEST_F(Directing, AFlagIsSavedBeforeItIsSeenAndOutlivesACrashWithNobodyMoved) {
  bool answered = false;
  rig.shard().Direct<v1::SetFlagsResponse, v1::SetFlagsRequest>(
      Text{"flags { name: 'rain' on: true }"},
      [&](const auto& result) { answered = result->changed(); });
  EXPECT_EQ(Doing(Ann()), "at square");
  EXPECT_FALSE(answered);
  rig.Settle();
  EXPECT_TRUE(answered);
  EXPECT_EQ(Doing(Ann()), "walking to inn");
  for (int start = 0; start < 3; ++start) {
    EXPECT_EQ(Ann().to() + " from " + Where(Ann()), "inn from 60000,60000");
    EXPECT_EQ(rig.shard().queries().ListFlags({})->ShortDebugString(),
              R"(flags { name: "quest" } flags { name: "rain" on: true })");
    rig.Reopen();
  }
}

TEST_F(Directing, AFlagGivenItsPresentValueIsNoChange) {
  EventClient& reader = rig.Read();
  const v1::SetFlagsRequest request = Text{"flags { name: 'rain' }"};
  EXPECT_FALSE(rig.Direct<v1::SetFlagsResponse>(request)->changed());
  rig.Pass(1s);
  EXPECT_THAT(reader.events, IsEmpty());
}

TEST_F(Directing, AnimalsDecideAPetPlanUntilTheyAreReset) {
  rig.SetTime("09:00");
  const WatchClient& viewer = rig.Watch(Text{"area { everything {} }"});
  ASSERT_OK(rig.SetAnimals("marker: 'pen' animals: 'h:pig'"));
  rig.Pass(50ms);
  EXPECT_TRUE(viewer.messages.back().map_changed());
  EXPECT_EQ(Doing(Ann()), "walking to home");
  rig.RunTo("09:10");
  rig.Reopen();
  EXPECT_EQ(Doing(Ann()), "at home");
  EXPECT_THAT(rig.shard().queries().GetMap(Text{"page_token: 'from/pen'"})->markers(0).animals(),
              ElementsAre("h:pig"));
  ASSERT_OK(rig.SetAnimals("marker: 'pen' reset: true"));
  rig.Reopen();
  EXPECT_EQ(Ann().to(), "pen");
}

TEST_F(Directing, ARetriedOrderIsGivenOnceAcrossACrashToo) {
  const v1::GiveOrderRequest request =
      Text{"request_id: 'r' order {" + kToTheGate + "duration_ms: 60000 }"};
  const v1::Order given = rig.Direct<v1::GiveOrderResponse>(request)->order();
  EXPECT_EQ(given.until_ms(), Ms("13:01"));
  rig.Reopen();
  EXPECT_EQ(rig.Direct<v1::GiveOrderResponse>(request)->order().DebugString(), given.DebugString());
  EXPECT_EQ(rig.shard().GetStatus().order_count(), 1);
  EXPECT_EQ(Ann().driver_id(), given.id());
  const v1::CancelOrderRequest other = Text{"request_id: 'r' order_id: '" + given.id() + "'"};
  EXPECT_EQ(ReasonOf(rig.Direct<v1::CancelOrderResponse>(other).status()), "REQUEST_ID_REUSED");
}

TEST_F(Directing, AnOrderOfALaterRunIsNewerAndOneWithTheSameIdReplaces) {
  ASSERT_OK(rig.Order("id: 'a' " + kToTheGate));
  ASSERT_OK(rig.Order("id: 'b' " + kToTheGate));
  rig.Restart();
  ASSERT_OK(rig.Order("id: 'c' " + kToTheGate));
  EXPECT_EQ(Ann().driver_id(), "c");
  ASSERT_OK(rig.Order("id: 'c' npc_ids: 'h:bo' plans { mode: MODE_HOME }"));
  EXPECT_EQ(Ann().driver_id(), "b");
  const auto page = rig.shard().queries().ListOrders(Text{"npc_id: 'h:ann' page_size: 1"});
  EXPECT_EQ(page->orders(0).id(), "a");
  const auto rest = rig.shard().queries().ListOrders(
      Text{"npc_id: 'h:ann' page_token: '" + page->next_page_token() + "'"});
  ASSERT_EQ(rest->orders_size(), 1);
  EXPECT_EQ(rest->orders(0).id(), "b");
}

TEST_F(Directing, WhatHasExpiredStaysSoThoughTheClockGoesBackAndTheShardCrashes) {
  ASSERT_OK(rig.Order("id: 'o' duration_ms: 60000 " + kToTheGate));
  ASSERT_OK(rig.Raid("id: 'r' duration_ms: 60000 " + kOnTheSquare));
  rig.SetTime("20:00");
  rig.SetTime("13:00");
  rig.Reopen();
  EXPECT_EQ(Ann().driver(), v1::DRIVER_TIMETABLE);
  EXPECT_EQ(ReasonOf(rig.Cancel("o")), "UNKNOWN_ORDER");
  EXPECT_EQ(ReasonOf(rig.EndRaid("r")), "UNKNOWN_RAID");
}

TEST_F(Directing, AnOrderExpiresWhileTheShardIsDownIfTheClockRuns) {
  rig.options.downtime = engine::Downtime::kRun;
  for (const std::chrono::seconds down : {40s, 400s}) {
    rig.SetTime("13:00");
    ASSERT_OK(rig.Order("duration_ms: 600000 " + kToTheGate));
    ASSERT_OK(rig.SetClock(Text{"paused: false"}));
    rig.Stop();
    rig.Stall(down);
    rig.Reopen();
    EXPECT_EQ(Doing(Ann()), down == 40s ? "at square" : "at inn");
    EXPECT_EQ(rig.shard().GetStatus().order_count(), 0);
  }
}

TEST_F(Directing, ARaidHoldsThoseWhoFledItOverAJumpAndACrash) {
  ASSERT_OK(rig.Raid("id: 'orcs' rally { marker: 'porch' } duration_ms: 36000000 " + kOnTheSquare));
  EXPECT_EQ(Doing(rig.Npc("h:guard")), "hurrying to porch");
  ASSERT_OK(rig.Raid("duration_ms: 1000 " + kOnTheSquare));
  const absl::Status refused = rig.Talk("h:ann").status();
  EXPECT_EQ(ReasonOf(refused), "NPC_IN_RAID");
  EXPECT_THAT(refused.ToString(), HasSubstr("try again at d1 23:00"));
  rig.SetTime("20:00");
  rig.Reopen();
  EXPECT_EQ(Doing(Ann()), "at home");
  EXPECT_EQ(Ann().driver_id(), "orcs");
  EXPECT_EQ(rig.Npc("h:guard").mode(), v1::MODE_DEFEND);
  ASSERT_OK(rig.EndRaid("orcs"));
  EXPECT_EQ(Doing(Ann()), "walking to inn");
  rig.Reopen();
  EXPECT_EQ(Ann().to() + " from " + Where(Ann()), "inn from 0,0");
}

TEST_F(Directing, WhatAStepOfTheClockDidToNpcsOutlivesACrashRightAfterItsReply) {
  ASSERT_OK(
      rig.Raid("area { circle { center { x_mm: 30000 } radius_mm: 1000 } } duration_ms: 36000000"));
  ASSERT_OK(rig.Order(absl::StrCat(kToTheGate, "start_ms: ", Ms("14:30"))));
  rig.Pass(1s);
  rig.SetTime("15:00");
  rig.Reopen();
  EXPECT_EQ(Doing(Ann()), "at gate");
  EXPECT_EQ(rig.Npc("h:bo").driver(), v1::DRIVER_RAID) << "he walked through it on his way home";
}

TEST_F(Directing, AnEndlessQueueOfRefusedChangesDoesNotStopTheClockBeingSaved) {
  ASSERT_OK(rig.SetClock(Text{"paused: false"}));
  int left = 100;
  std::function<void()> ask = [&] {
    rig.shard().Direct<v1::CancelOrderResponse, v1::CancelOrderRequest>(Text{"order_id: 'x'"},
                                                                        [&](const auto&) {
                                                                          rig.Stall(100ms);
                                                                          if (--left > 0) ask();
                                                                        });
  };
  ask();
  rig.Settle();
  rig.Reopen();
  EXPECT_GT(rig.Clock().time_ms(), Ms("13:09"));
}

TEST_F(Directing, APatrolThatTakesNextToNoTimeStaysAtItsFirstStop) {
  ASSERT_OK(rig.Order(R"(npc_ids: 'h:guard' plans { mode: MODE_PATROL wait_ms: 1
      places { marker: 'gate' } places { marker: 'gate' offset { x_mm: 1 } } })"));
  const EventClient& reader = rig.Read(Text{"filter { npc_ids: 'h:guard' }"});
  rig.RunTo("13:01");
  EXPECT_EQ(Doing(rig.Npc("h:guard")), "at gate");
  EXPECT_THAT(reader.events, IsEmpty());
}

TEST_F(Directing, ControlIsALeaseThatIgnoresOvertakenReports) {
  const std::string token = rig.Take("h:ann", "request_id: 'r' lease_ms: 2000")->token();
  EXPECT_EQ(rig.Take("h:ann", "request_id: 'r'")->token(), token);
  EXPECT_EQ(ReasonOf(rig.Take("h:ann").status()), "NPC_CONTROLLED");
  EXPECT_EQ(ReasonOf(rig.Talk("h:ann").status()), "NPC_CONTROLLED");
  ASSERT_OK(rig.Report(token, "sequence: 2 position { x_mm: 30000 y_mm: 1000 }"));
  rig.Pass(1900ms);
  ASSERT_OK(rig.Report(token, "sequence: 1 position { x_mm: 5 }"));
  rig.Pass(1900ms);
  EXPECT_EQ(rig.shard().controls().List({})->controls(0).position().x_mm(), 30'000);
  rig.Pass(100ms);
  EXPECT_EQ(rig.Report(token)->end(), v1::CONTROL_END_EXPIRED);
  EXPECT_EQ(Doing(Ann()), "walking to square");

  const std::string next = rig.Take("h:ann")->token();
  rig.Release(token);
  EXPECT_EQ(Ann().driver(), v1::DRIVER_GAME) << "a stale token ends nothing";
  ASSERT_OK(rig.Remove("h:ann"));
  EXPECT_EQ(rig.Report(next)->end(), v1::CONTROL_END_NPC_REMOVED);
}

TEST_F(Directing, AfterACrashAControlledNpcWalksBackFromWhereItWas) {
  const std::string token = rig.Take("h:ann")->token();
  rig.Pass(2s);
  ASSERT_OK(rig.Report(token, "sequence: 1 position { x_mm: 2000 space: 'inn' }"));
  rig.Pass(1s);
  rig.Reopen();
  EXPECT_EQ(Where(Ann()), "2000,0 inn");
  EXPECT_EQ(Doing(Ann()), "walking to square");
  EXPECT_EQ(rig.Report(token)->end(), v1::CONTROL_END_SHARD_RESTARTED);
}

TEST_F(Directing, SpawnedAndRemovedNpcsStaySoOverACrashAndAReload) {
  const WatchClient& viewer = rig.Watch(Text{"area { npcs { ids: ['h:ann', 'h:cy'] } }"});
  ASSERT_OK(rig.Remove("h:ann"));
  ASSERT_OK(rig.Spawn(R"(id: 'h:cy' name: 'Cy' routine: 'h:guarding' data_json: '{"hat": 1}')"));
  rig.Pass(100ms);
  EXPECT_THAT(viewer.Ids(), ElementsAre("h:cy"));
  EXPECT_EQ(Doing(rig.Npc("h:bo")), "walking to home") << "his partner is gone";
  rig.Reopen();
  ASSERT_OK(rig.Reload(Hamlet(Drinkers(1))));
  const std::vector<v1::Npc> npcs = rig.Everyone();
  ASSERT_EQ(npcs.size(), 4);
  EXPECT_EQ(npcs[1].name() + npcs[1].data_json() + npcs[1].activity().place(),
            R"(Cy{"hat":1}gate)");

  EXPECT_EQ(ReasonOf(rig.Spawn("id: 'h:cy' routine: 'h:guarding'")), "NPC_EXISTS");
  ASSERT_OK(rig.Spawn("id: 'h:ann'"));
  ASSERT_OK(rig.Remove("h:cy"));
  rig.Reopen();
  EXPECT_EQ(Doing(Ann()), "at square");
  EXPECT_EQ(ReasonOf(rig.Remove("h:cy")), "UNKNOWN_NPC");
}

TEST_F(Directing, ABadRequestNamesItsFieldAndChangesNothing) {
  const auto order = [&](const std::string& plan) {
    return rig.Order("npc_ids: 'h:ann' plans {" + plan + "}").status();
  };
  const std::string work = "mode: MODE_WORK places { marker: 'gate' } ";
  const std::string token = rig.Take("h:guard")->token();
  ASSERT_OK(rig.Remove("h:bo"));
  const std::string before = rig.shard().queries().ListNpcs({})->DebugString();
  const std::vector<std::pair<absl::Status, std::string>> cases = {
      {rig.SetFlag("rian", true), R"(flags[0].name "rian" is no flag (did you mean "rain"?))"},
      {rig.SetAnimals("marker: 'pen' animals: 'Goose'"), "animals[0] must be"},
      {rig.SetAnimals("marker: 'pen' animals: 'h:pig' reset: true"), "animals must be empty"},
      {rig.Order("plans { mode: MODE_HOME }").status(), "order.npc_ids must name from 1"},
      {rig.Order("npc_ids: 'h:an' plans { mode: MODE_HOME }").status(), R"(did you mean "h:ann")"},
      {rig.Order("npc_ids: 'h:ann'").status(), "order.plans must have from 1 to 64"},
      {rig.Order(kToTheGate + "until_ms: 5").status(), "order.until_ms must be after d1 13:00"},
      {rig.Order(kToTheGate + "start_ms: 0 until_ms: 5").status(), "after the present time"},
      {rig.Order(kToTheGate + "duration_ms: 9223372036854775807").status(),
       "order.duration_ms must be from 1"},
      {order("places { marker: 'gate' }"), "order.plans[0].mode must be"},
      {order("mode: MODE_DEFEND places { marker: 'gate' }"), "order.plans[0].mode must be"},
      {order("mode: MODE_WORK"), "places must name a place"},
      {order("mode: MODE_PATROL places { marker: 'gate' }"), "from 2 to 64 stops"},
      {order(work + "wait_ms: 5"), "wait_ms is only for a patrol"},
      {order(work + "when { weekdays: 'mun' }"), R"("mun" is no weekday)"},
      {order(work + "when { days: 29 }"), "when.days must be from 1 to 28"},
      {order(work + "when { flags: 'rain' not_flags: 'rain' }"), "when can never hold"},
      {rig.Raid("duration_ms: 1 area { npcs { ids: 'h:an' } }").status(), R"(no NPC "h:an")"},
      {order(work + "data_json: '{'"), "data_json must be"},
      {order("mode: MODE_WORK places { marker: 'gate' offset { x_mm: 2147483647 } }"),
       "within 500 km"},
      {order("mode: MODE_WORK places { marker: 'island' }"), "no place that h:ann can walk to"},
      {rig.Raid(kOnTheSquare).status(), "raid.end is required"},
      {rig.Raid("duration_ms: 1").status(), "raid.area must be a circle"},
      {rig.Raid("duration_ms: 1 area { box { min { space: 'in' } max { space: 'in' } } }").status(),
       R"("in" is no space)"},
      {rig.Raid(kOnTheSquare + "duration_ms: 1 rally { marker: 'gat' }").status(),
       "raid.rally.marker"},
      {rig.Spawn("id: 'Cy' routine: 'h:guarding'"), "npcs[0].id must be"},
      {rig.Spawn("id: 'h:cy'"), "npcs[0].routine is required"},
      {rig.Spawn("id: 'h:cy' routine: 'h:guarding' home: 'island'"),
       R"(no way between its home "island" and "gate")"},
      {rig.Spawn("id: 'h:cy' routine: 'h:guarding' } npcs { id: 'h:cy' routine: 'h:guarding'"),
       "npcs[1].id is there twice"},
      {rig.Spawn("id: 'h:bo' name: 'Other'"), "give only the id to bring it back"},
      {rig.Take("h:ann", "lease_ms: 5").status(), "lease_ms must be from 100"},
      {rig.Report(token, "position {}").status(), "sequence must be at least 1"},
      {rig.Report(token, "sequence: 1 position { space: 'cave' }").status(),
       R"("cave" is no space)"},
      {rig.Report("nonsense").status(), "no lease has this token"},

  };
  for (const auto& [status, message] : cases)
    EXPECT_THAT(std::string(status.message()), HasSubstr(message));
  EXPECT_EQ(rig.shard().queries().ListNpcs({})->DebugString(), before);
}

TEST_F(Directing, ADefenderTurnsAtOnceWhenTheRallyIsMoved) {
  const std::string raid = "id: 'r' area { everything {} } duration_ms: 9000000 ";
  ASSERT_OK(rig.Raid(raid + "rally { marker: 'pen' }"));
  rig.RunTo("13:01");
  ASSERT_OK(rig.Raid(raid + "rally { marker: 'porch' }"));
  EXPECT_EQ(Doing(rig.Npc("h:guard")), "hurrying to porch");
  EXPECT_EQ(ArrivalOf(rig.Npc("h:guard")), Ms("13:07:30"));
}

TEST_F(Directing, ARaidCatchesAtOnceThoseWhoAreSpawnedOrJumpedIntoIt) {
  rig.SetTime("11:00");
  ASSERT_OK(rig.Raid(
      "area { circle { center { x_mm: 60000 y_mm: 60000 } radius_mm: 9 } } duration_ms: 90000000"));
  rig.SetTime("16:00");
  ASSERT_OK(rig.Spawn("id: 'h:cy' routine: 'h:ann_day'"));
  EXPECT_EQ(ReasonOf(rig.Talk("h:ann").status()), "NPC_IN_RAID");
  EXPECT_EQ(ReasonOf(rig.Talk("h:cy").status()), "NPC_IN_RAID");
}

TEST_F(Directing, ASeatIsNotShownOnceTheWalkToItHasBeenDropped) {
  rig.RunTo("18:55");
  ASSERT_OK(rig.Talk("h:ann"));
  EXPECT_TRUE(rig.Npc("h:ann").has_seat());
  ASSERT_OK(rig.Order("npc_ids: 'h:ann' plans { mode: MODE_HOME }"));
  EXPECT_EQ(rig.Npc("h:ann").place(), "square");
  EXPECT_FALSE(rig.Npc("h:ann").has_seat());
}

}  // namespace
}  // namespace belfry::test
