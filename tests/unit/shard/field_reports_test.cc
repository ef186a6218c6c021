// Faults that other games have shipped, one a test, each with the public report that tells of it.

#include <cmath>
#include <cstdlib>
#include <ctime>

#include "content/load.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Ann is a third of the way from the corner to the square.
class FieldReport : public testing::Test {
 protected:
  FieldReport() { rig.RunTo("11:53:20"); }

  static double LengthOf(const v1::Walk& walk) {
    double length = 0;
    for (int leg = 0; leg < walk.dx_mm_size(); ++leg) {
      length += std::hypot(walk.dx_mm(leg), walk.dy_mm(leg));
    }
    return length;
  }

  v1::Activity Ann() { return rig.Npc("h:ann"); }

  Rig rig{Hamlet(Drinkers(6))};
};

// Beamdog/nwn-issues 440, BetonQuest 294.
TEST_F(FieldReport, AnNpcDoesNotStayBusyWithNobodyThere) {
  ASSERT_OK(rig.Talk("h:ann"));
  rig.Pass(9s);
  EXPECT_EQ(Doing(Ann()), "talking");
  rig.Pass(1s);
  EXPECT_EQ(Doing(Ann()), "walking to square");
  EXPECT_TRUE(rig.Talk("h:ann").ok());
}

// TrinityCore 8976.
TEST_F(FieldReport, AnNpcMovesInTheStepInWhichItsTalkEnds) {
  const std::string token = rig.Talk("h:ann")->token();
  rig.RunTo("11:54");
  rig.End(token);
  EXPECT_EQ(Ann().walk().start_ms(), Ms("11:54"));
  rig.RunTo("11:54:01");
  EXPECT_EQ(Where(Ann()), "60000,20100");
}

// The-Frozen-North/tfn-module 876.
TEST_F(FieldReport, TwoPlayersTakingTurnsCannotHoldAnNpcForEver) {
  int turns = 0;
  for (; turns < 100; ++turns) {
    const absl::StatusOr<v1::Talk> talk = rig.Talk("h:ann", turns % 2 == 0 ? "cy" : "di");
    if (!talk.ok()) break;
    rig.Pass(8s);
    rig.End(talk->token());
  }
  EXPECT_EQ(turns, 15) << "120 s, in turns of 8";
  EXPECT_EQ(Doing(Ann()), "walking to square");
}

// OregonCore 1655.
TEST_F(FieldReport, AllWatchersSeeOnePointForTheWholeTalk) {
  ASSERT_OK(rig.SetClock(Text{"paused: false"}));
  std::vector<const WatchClient*> viewers = {&rig.Watch(Text{"area { npcs { ids: 'h:ann' } }"})};
  rig.Stall(17ms);
  const v1::Talk talk = rig.Talk("h:ann").value();
  for (int second = 0; second < 5; ++second) {
    viewers.push_back(&rig.Watch(Text{"area { npcs { ids: 'h:ann' } } positions_hz: 20"}));
    rig.Pass(1s);
    for (const WatchClient* viewer : viewers) {
      const v1::Activity& seen = viewer->npcs.begin()->second.activity();
      EXPECT_FALSE(seen.has_walk());
      EXPECT_EQ(seen.position().DebugString(), talk.npc_position().DebugString());
    }
  }
}

// OpenGothic 318.
TEST_F(FieldReport, AfterATalkTheDistanceLeftNeverGrows) {
  rig.SetTime("11:30");
  double left = 150'000;
  for (int minute = 36; minute < 60; ++minute) {
    rig.RunTo(absl::StrCat("11:", minute));
    rig.End(rig.Talk("h:ann")->token());
    const v1::Walk walk = Ann().walk();
    left -= 6000;
    EXPECT_NEAR(LengthOf(walk), left, 1) << minute;
    int32_t x = walk.start().x_mm();
    int32_t y = walk.start().y_mm();
    for (int leg = 0; leg < walk.dx_mm_size(); ++leg) {
      EXPECT_TRUE(x == 0 || y == 0 || x == 60'000) << "it left the road";
      x += walk.dx_mm(leg);
      y += walk.dy_mm(leg);
    }
  }
}

// forgottenserver 261.
TEST_F(FieldReport, OnePlayersStaleTokenDoesNotEndAnothersTalk) {
  const std::string stale = rig.Talk("h:ann", "cy")->token();
  rig.End(stale);
  const std::string live = rig.Talk("h:ann", "di")->token();
  rig.End(stale);
  EXPECT_EQ(rig.Renew(live).end(), v1::TALK_END_UNSPECIFIED);
  EXPECT_EQ(Doing(Ann()), "talking");
}

// rsmod 151.
TEST_F(FieldReport, TheHolderIsToldWhenItsNpcIsRemovedOrTakenFromIt) {
  const auto talk = [&](const char* npc) { return rig.Talk(npc)->token(); };
  const std::vector<std::string> tokens = {talk("h:ann"), talk("h:d6"), talk("h:bo"),
                                           talk("h:guard")};
  ASSERT_OK(rig.Remove("h:ann"));
  ASSERT_OK(rig.Reload(Hamlet(Drinkers(5))));
  ASSERT_OK(rig.Take("h:bo"));
  ASSERT_OK(rig.Raid("area { npcs { ids: 'h:guard' } } duration_ms: 1000"));
  ASSERT_OK(rig.Spawn("id: 'h:new' routine: 'h:guarding'"));  // Into a place that they left.
  std::vector<v1::TalkEnd> ends;
  ends.reserve(tokens.size());
  for (const std::string& token : tokens) ends.push_back(rig.Renew(token).end());
  EXPECT_THAT(ends, ElementsAre(v1::TALK_END_NPC_REMOVED, v1::TALK_END_NPC_REMOVED,
                                v1::TALK_END_NPC_TAKEN, v1::TALK_END_RAID));
  EXPECT_EQ(rig.Renew(tokens[1]).npc_id(), "h:d6");
}

// arcanum-ce 137.
TEST_F(FieldReport, SkippingToMorningLeavesNoOldRoute) {
  const WatchClient& viewer = rig.Watch(Text{"area { npcs { ids: 'h:ann' } }"});
  rig.SetTime("d2 08:30");
  for (const v1::Activity& ann : {Ann(), viewer.npcs.begin()->second.activity()}) {
    EXPECT_EQ(Doing(ann), "at pen");
    EXPECT_FALSE(ann.has_walk());
  }
  rig.RunTo("d2 09:00");
  EXPECT_EQ(Where(Ann()), "0,-30000");
}

// advanced_npc 53.
TEST_F(FieldReport, AClockSetBackRunsTheMorningAgain) {
  rig.SetTime("07:00");
  EventClient& reader = rig.Read(Text{"filter { npc_ids: 'h:ann' kinds: EVENT_KIND_ARRIVED }"});
  for (int round = 0; round < 2; ++round) {
    rig.RunTo("13:00");
    EXPECT_THAT(reader.TakeLines(),
                ElementsAre("d1 08:00 ARRIVED h:ann", "d1 12:00 ARRIVED h:ann"));
    rig.SetTime("07:00");
  }
}

// DayZ-Epoch 292.
TEST_F(FieldReport, ARestartDoesNotReturnTheWorldToMorning) {
  rig.SetTime("d3 20:15");
  rig.Restart();
  EXPECT_EQ(rig.Clock().time_ms(), Ms("d3 20:15"));
  rig.Reopen();
  EXPECT_EQ(rig.Clock().time_ms(), Ms("d3 20:15"));
}

// Nefarian bug tracker 1355.
TEST_F(FieldReport, DaylightSavingMovesNothing) {
  ASSERT_OK(rig.SetClock(Text{"paused: false"}));
  EventClient& reader = rig.Read(Text{"filter { kinds: EVENT_KIND_ARRIVED }"});
  setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", 1);
  tzset();
  rig.wall_clock_error = 1h;
  rig.Pass(10s);
  unsetenv("TZ");
  tzset();
  EXPECT_EQ(rig.Clock().time_ms(), Ms("12:03:23"));
  EXPECT_THAT(reader.TakeLines(), ElementsAre("d1 12:00 ARRIVED h:ann"));
}

// Oblivion's AI packages. With seasons of five days, the first Friday is also the end of spring.
TEST_F(FieldReport, FridayNightRunsIntoSaturdayAndNotIntoFridayMorning) {
  const std::string reveller = R"(,
    {"kind": "npc", "id": "h:reveller", "routine": "h:revelling"},
    {"kind": "routine", "id": "h:revelling", "home": "home", "entries": [
      {"at": "09:00", "plans": [{"mode": "home"}]},
      {"at": "18:00", "when": {"weekdays": ["fri"], "seasons": ["core:spring"]}, "plans": [{"mode": "visit", "place": "inn"}]},
      {"at": "26:00", "when": {"weekdays": ["fri"], "seasons": ["core:spring"]}, "plans": [{"mode": "sleep"}]}]})";
  for (const char* days : {R"("days_per_season": 28, "flags": ["rain", )",
                           R"("days_per_season": 5, "flags": ["rain", )"}) {
    ASSERT_OK(rig.Reload(Edited(Hamlet(reveller), R"("flags": ["rain", )", days)));
    for (const auto& [time, mode] : {std::pair("d5 01:00", v1::MODE_HOME),
                                     {"d5 02:30", v1::MODE_HOME},
                                     {"d6 01:00", v1::MODE_VISIT},
                                     {"d6 02:30", v1::MODE_SLEEP},
                                     {"d7 01:00", v1::MODE_HOME}}) {
      rig.SetTime(time);
      EXPECT_EQ(rig.Npc("h:reveller").mode(), mode) << days << time;
    }
  }
}

// OpenGothic 791.
TEST_F(FieldReport, ThirtyUndisturbedDaysAreIdentical) {
  rig.RunTo("d2 00:00");
  EventClient& reader = rig.Read();
  std::vector<std::string> first;
  for (int day = 3; day < 33; ++day) {
    rig.RunTo(absl::StrCat("d", day, " 00:00"));
    std::vector<std::string> events;
    for (const v1::Event& event : std::exchange(reader.events, {})) {
      events.push_back(absl::StrCat(event.time_ms() % 86'400'000, event.npc().ShortDebugString()));
    }
    if (first.empty()) first = events;
    ASSERT_EQ(events, first) << day;
  }
  EXPECT_GT(first.size(), 30);
}

// exult 787.
TEST_F(FieldReport, AnUnchangedActivityIsNotStartedAgain) {
  const WatchClient& viewer = rig.Watch(Text{"area { npcs { ids: 'h:guard' } }"});
  EventClient& reader = rig.Read(Text{"filter { npc_ids: 'h:guard' }"});
  rig.RunTo("d2 11:00");
  ASSERT_OK(rig.SetFlag("rain", true));
  ASSERT_OK(rig.SetAnimals("marker: 'pen'"));
  ASSERT_OK(rig.Reload(Hamlet(Drinkers(7))));
  rig.SetTime("d5 03:00");
  for (const v1::WatchResponse& message : viewer.messages)
    EXPECT_THAT(message.changed(), IsEmpty());
  for (const v1::Event& event : reader.events) EXPECT_FALSE(event.has_npc()) << event.DebugString();
}

// gothic-1-community-patch 8.
TEST_F(FieldReport, OfSixNpcsForTwoSeatsTwoSitAndNoneFlaps) {
  rig.RunTo("18:05");
  EventClient& reader =
      rig.Read(Text{"filter { npc_ids: ['h:d2', 'h:d3', 'h:d4', 'h:d5', 'h:d6'] }"});
  const auto expect_as_dealt = [&] {
    EXPECT_EQ(Where(rig.Npc("h:d2")), "0,3000 inn");
    for (const char* npc : {"h:d3", "h:d4", "h:d5", "h:d6"})
      EXPECT_EQ(Doing(rig.Npc(npc)), "at porch");
  };
  EXPECT_EQ(Where(rig.Npc("h:d1")), "3000,0 inn");
  expect_as_dealt();

  // Not even when a seat comes free and they have cause to look again.
  ASSERT_OK(rig.Remove("h:d1"));
  ASSERT_OK(rig.SetFlag("quest", true));
  rig.RunTo("18:10");
  EXPECT_THAT(reader.TakeLines(), ElementsAre("d1 18:05 FLAG_ON quest"));
  rig.End(rig.Talk("h:d3")->token());
  expect_as_dealt();
  rig.Restart();
  expect_as_dealt();
}

// TrinityCore 21190.
TEST_F(FieldReport, ATalkAndAnOrderEndCleanlyInEitherOrder) {
  for (const bool talk_ends_first : {true, false}) {
    rig.SetTime("07:00");
    rig.SetTime("13:00");
    const std::string token = rig.Talk("h:ann")->token();
    ASSERT_OK(
        rig.Order("id: 'go' npc_ids: 'h:ann' plans { mode: MODE_WORK places { marker: 'gate' } }"));
    if (talk_ends_first) rig.End(token);
    EXPECT_EQ(Doing(Ann()), talk_ends_first ? "walking to gate" : "talking");
    rig.RunTo("13:02");
    ASSERT_OK(rig.Cancel("go"));
    EXPECT_EQ(Doing(Ann()), talk_ends_first ? "walking to square" : "talking");
    rig.End(token);
    rig.RunTo("13:04");
    EXPECT_EQ(Doing(Ann()), "at square");
    EXPECT_EQ(Ann().driver(), v1::DRIVER_TIMETABLE);
  }
}

// exult 659.
TEST_F(FieldReport, EveryGuestGoesBackToItsDayAfterABanquet) {
  Rig undisturbed(Hamlet(Drinkers(6)));
  ASSERT_OK(rig.Order(
      R"(npc_ids: ['h:ann', 'h:bo', 'h:guard', 'h:d1', 'h:d2', 'h:d3'] duration_ms: 7200000
      plans { mode: MODE_SIT places { marker: 'inn' } }
      plans { mode: MODE_VISIT places { marker: 'inn' radius_mm: 4000 } })"));
  rig.RunTo("13:30");
  EXPECT_EQ(rig.shard().queries().ListNpcs(Text{"place: 'inn' driver: DRIVER_ORDER"})->npcs_size(),
            6);
  rig.RunTo("20:00");
  undisturbed.RunTo("20:00");
  EXPECT_EQ(rig.shard().queries().ListNpcs({})->DebugString(),
            undisturbed.shard().queries().ListNpcs({})->DebugString());
}

// Cataclysm-DDA 34874.
TEST_F(FieldReport, AnOrderGoesOnOverARestartAndACrash) {
  ASSERT_OK(rig.Order(R"(npc_ids: 'h:ann' duration_ms: 3600000
      plans { mode: MODE_PATROL wait_ms: 120000 places { marker: 'gate' } places { marker: 'square' } })"));
  rig.RunTo("11:55");
  rig.Restart();
  EXPECT_EQ(ArrivalOf(Ann()), Ms("12:05"));
  rig.RunTo("12:08");
  rig.Reopen();
  EXPECT_EQ(Doing(Ann()), "walking to square");
  EXPECT_EQ(ArrivalOf(Ann()), Ms("12:12"));
  rig.RunTo("12:53:20");
  EXPECT_EQ(Ann().driver(), v1::DRIVER_TIMETABLE);
}

// gothic-1-community-patch 217.
TEST_F(FieldReport, AMisspeltWaypointFailsTheLoadWithItsLineAndTheNearestName) {
  const content::LoadResult result =
      content::ParseWorld({{"world.json", Hamlet()}, {"watch.json", R"(
    {"kind": "routine", "id": "h:rounds", "entries": [{"at": "06:00", "plans": [
      {"mode": "patrol", "places": ["square", "gaet"]}]}]})"}});
  EXPECT_EQ(result.world, nullptr);
  ASSERT_EQ(result.errors.size(), 1);
  EXPECT_EQ(result.errors[0].ToString(),
            R"(watch.json:3:47: error: no marker "gaet" (did you mean "gate"?))");
}

// OpenGothic 831.
TEST_F(FieldReport, AReloadWithABadWaypointIsRefusedAndTheNpcsLiveOn) {
  const std::string before = rig.shard().queries().ListNpcs({})->DebugString();
  const absl::Status status =
      rig.Reload(Edited(Hamlet(), R"("place": "gate")", R"("place": "gat")")).status();
  EXPECT_EQ(ReasonOf(status), "BAD_CONTENT");
  EXPECT_THAT(status.ToString(), HasSubstr(R"(no marker "gat")"));
  EXPECT_EQ(rig.shard().queries().ListNpcs({})->DebugString(), before);
  rig.RunTo("12:00");
  EXPECT_EQ(Doing(Ann()), "at square");
}

// TrinityCore 16455.
TEST_F(FieldReport, PatrolsMoveAlikeWithNoWatchersAndWithFifty) {
  Rig watched(Hamlet(Drinkers(6)));
  watched.RunTo("11:53:20");
  for (int i = 0; i < 50; ++i) {
    watched.Watch(Text{absl::StrCat("area { circle { center { x_mm: 60000 y_mm: ", i * 2000,
                                    " } radius_mm: 9000 } }")});
  }
  for (Rig* each : {&rig, &watched}) {
    ASSERT_OK(each->Order(
        R"(npc_ids: 'h:guard' plans { mode: MODE_PATROL places { marker: 'gate' } places { marker: 'home' } })"));
    ASSERT_OK(each->SetClock(Text{"paused: false rate: 600"}));
    each->Pass(40s);
  }
  EXPECT_TRUE(rig.Npc("h:guard").has_walk());
  EXPECT_EQ(watched.shard().queries().ListNpcs({})->DebugString(),
            rig.shard().queries().ListNpcs({})->DebugString());
}

// StardewMods 730.
TEST_F(FieldReport, LeavingReachesConnectedStalledAndReconnectingClients) {
  const std::string square =
      "area { circle { center { x_mm: 60000 y_mm: 60000 } radius_mm: 35000 } }";
  rig.RunTo("13:00");
  const WatchClient& connected = rig.Watch(Text{square});
  WatchClient& stalled = rig.Watch(Text{square});
  EXPECT_THAT(connected.Ids(), ElementsAre("h:ann", "h:bo", "h:guard"));
  stalled.reading = false;

  rig.RunTo("15:00");                // Bo walks off,
  ASSERT_OK(rig.Remove("h:guard"));  // the guard is removed,
  ASSERT_OK(rig.Spawn("id: 'h:new' routine: 'h:drinking'"));
  rig.SetTime("d2 02:00");  // and a jump takes Ann.
  stalled.reading = true;
  rig.Pass(1s);
  const WatchClient& back = rig.Watch(Text{square + " held_npc_ids: ['h:ann', 'h:bo', 'h:guard']"});
  EXPECT_TRUE(back.messages.at(0).synced());
  EXPECT_THAT((std::vector{connected.Ids(), stalled.Ids(), back.Ids()}), Each(IsEmpty()));
}

}  // namespace
}  // namespace belfry::test
