#include <absl/strings/str_replace.h>

#include <random>

#include "store/place_pages.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;

// What must survive a restart. A rebuilt walk starts from further along, but ends as it would have.
std::vector<std::string> Facts(const std::vector<v1::Npc>& npcs) {
  std::vector<std::string> facts;
  for (v1::Npc npc : npcs) {
    const int64_t arrival = ArrivalOf(npc.activity());
    npc.mutable_activity()->clear_walk();
    facts.push_back(absl::StrCat(npc.ShortDebugString(), " arrival: ", arrival));
  }
  return facts;
}

TEST(Restart, PutsTheClockAndAWalkerExactlyWhereTheyWere) {
  Rig rig;
  rig.Pass(47'321ms);
  const v1::Clock clock = rig.Clock();
  const std::vector<std::string> before = Facts(rig.Everyone());
  ASSERT_EQ(rig.Npc().state(), v1::NPC_STATE_WALKING);
  rig.Stop();
  rig.Stall(1h);
  rig.Reopen();
  EXPECT_EQ(rig.Clock().time_ms(), clock.time_ms());
  EXPECT_EQ(Facts(rig.Everyone()), before);
}

TEST(Restart, KeepsARateThatWasSetButFollowsTheContentOtherwise) {
  Rig rig;
  rig.Stop();
  ASSERT_TRUE(rig.Open(Village(R"(, "rate": 5)")).ok());
  EXPECT_EQ(rig.Clock().rate(), 5);
  ASSERT_TRUE(rig.SetClock(Text{"rate: 7"}).ok());
  rig.Reopen();
  EXPECT_EQ(rig.Clock().rate(), 7);
}

TEST(Restart, SavesAWorldTooLargeForOneWrite) {
  Rig rig(Village("", Millers(50'001)));
  rig.SetTime("11:50");
  rig.Stop();
  store::Connection database(rig.options.database);
  int between_places = 0;
  store::ReadPlaces(database, [&](const store::PlaceRecord& place) {
    between_places += place.point && place.point->mm[0] == 120'000 ? 1 : 0;
  });
  EXPECT_EQ(between_places, 50'002);
}

TEST(Crash, LosesLessThanASecondOfTheClock) {
  Rig rig;
  for (const auto time : {7ms, 950ms, 1430ms, 20'999ms}) {
    rig.Pass(time);
    const int64_t before = rig.Clock().time_ms();
    rig.Reopen();
    EXPECT_LE(rig.Clock().time_ms(), before);
    EXPECT_GT(rig.Clock().time_ms(), before - 60'000);
  }
}

TEST(Crash, LeavesADelayedNpcWhereItStood) {
  Rig rig;
  rig.Pass(50s);
  const v1::Talk talk = rig.Talk().value();
  rig.Pass(9s);
  rig.Reopen();
  EXPECT_EQ(rig.Npc().position().x_mm(), 120'000);
  EXPECT_EQ(rig.Npc().state(), v1::NPC_STATE_HURRYING);
  EXPECT_EQ(rig.Renew(talk.token()).end(), v1::TALK_END_SHARD_RESTARTED);
  EXPECT_NE(rig.Talk()->token(), talk.token());
}

TEST(Crash, RemembersThatAnNpcWasLateAfterItsTalkEnded) {
  Rig rig;
  rig.SetTime("11:50");
  const std::string token = rig.Talk()->token();
  rig.SetTime("11:53");
  rig.End(token);
  rig.SetTime("11:58");
  rig.Pass(1s);
  rig.Reopen();
  EXPECT_EQ(ArrivalOf(rig.Npc()), Ms("12:03"));
}

TEST(Crash, RightAfterAJumpLandsEveryoneButTheTalkers) {
  Rig rig;
  rig.Pass(50s);
  ASSERT_TRUE(rig.Talk().ok());
  rig.SetTime("23:00");
  rig.Reopen();
  EXPECT_EQ(rig.Clock().time_ms(), Ms("23:00"));
  EXPECT_EQ(rig.Npc("v:grocer").place(), "cottage");
  EXPECT_EQ(rig.Npc().position().x_mm(), 120'000);
  EXPECT_EQ(rig.Npc().to(), "cottage");
}

TEST(Crash, BringsUndisturbedNpcsForwardToExactlyWhereTheyWere) {
  Rig rig(Village("", R"(,
    {"kind": "npc", "id": "v:late", "routine": "v:rush"},
    {"kind": "routine", "id": "v:rush", "home": "cottage", "entries": [
      {"at": "11:40", "plans": [{"mode": "work", "place": "shop"}]},
      {"at": "11:44", "plans": [{"mode": "work", "place": "well"}]},
      {"at": "11:47", "plans": [{"mode": "work", "place": "mill"}]},
      {"at": "12:02", "plans": [{"mode": "home"}]}]})"));
  std::mt19937 random(3);
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(round);
    ASSERT_TRUE(rig.SetClock(Text{absl::StrCat("paused: false step: STEP_JUMP time_ms: ",
                                               Ms("11:20") + random() % 1'800'000)})
                    .ok());
    rig.Pass(std::chrono::milliseconds(100 + random() % 45'000));
    ASSERT_TRUE(rig.SetClock(Text{"paused: true"}).ok());
    const std::vector<std::string> before = Facts(rig.Everyone());
    rig.Reopen();
    ASSERT_EQ(Facts(rig.Everyone()), before);
  }
}

TEST(Saving, APausedShardLeavesTheDiskAloneThoughItHasNotSavedEveryone) {
  Rig rig(
      Hamlet(R"(, {"kind": "crowd", "id": "h:folk", "count": 20000, "routines": ["h:bo_day"]})"));
  rig.SetTime("11:50");
  rig.Pass(1s);
  const std::string log = ReadFile(rig.options.database.string() + "-wal");
  ASSERT_FALSE(log.empty());
  rig.Pass(100s);
  EXPECT_TRUE(ReadFile(rig.options.database.string() + "-wal") == log);
}

TEST(Downtime, CanKeepTimeAsOneStep) {
  Rig rig;
  rig.options.downtime = engine::Downtime::kRun;
  rig.Stop();
  rig.Stall(50s);
  rig.Reopen();
  EXPECT_EQ(rig.Clock().time_ms(), Ms("11:50"));
  EXPECT_EQ(rig.Clock().generation(), 0);
  EXPECT_EQ(rig.Npc().position().x_mm(), 120'000);

  rig.Stop();
  rig.Stall(24min + 6s);
  rig.Reopen();
  EXPECT_EQ(rig.Clock().time_ms(), Ms("d2 11:56"));
  EXPECT_EQ(rig.Clock().generation(), 1);
  EXPECT_EQ(rig.Npc().state(), v1::NPC_STATE_HURRYING);
  EXPECT_EQ(rig.Npc().position().x_mm(), 90'000);
}

TEST(Downtime, MovesNeitherAPausedClockNorOneWhoseHostWentBack) {
  Rig rig;
  rig.options.downtime = engine::Downtime::kRun;
  rig.wall_clock_error = -3h;
  rig.Reopen();
  rig.SetTime("11:00");
  rig.Stall(1h);
  rig.Reopen();
  EXPECT_EQ(rig.Clock().time_ms(), Ms("11:00"));
  EXPECT_EQ(rig.Clock().generation(), 0);
}

TEST(Load, RefusesTheDatabaseOfAnotherWorld) {
  Rig rig;
  const absl::Status status = rig.Open(absl::StrReplaceAll(Village(), {{"v:village", "v:city"}}));
  EXPECT_THAT(status.ToString(), HasSubstr(R"(belongs to the world "v:village", not to "v:city")"));
}

TEST(Load, RefusesAPlaceThatNoShardCouldHaveWritten) {
  Rig rig;
  rig.Stop();
  {
    store::Connection database(rig.options.database);
    const store::PlaceRecord place{.npc_id = "v:grocer", .spot = {"", {1'000'000'000'000, 0, 0}}};
    store::WritePlaces(database, {&place, 1});
  }
  EXPECT_THAT(rig.Open(Village()).ToString(), HasSubstr(R"(is damaged (the place of "v:grocer")"));
}

TEST(Load, RefusesAPageOfPlacesThatCannotBeRead) {
  Rig rig;
  rig.Stop();
  store::Connection(rig.options.database).Execute("UPDATE place_pages SET page = x'0aff'");
  EXPECT_THAT(rig.Open(Village()).ToString(), HasSubstr("is damaged (its places cannot be read)"));
}

TEST(Load, AfterAnEditNobodyTeleportsOrSprints) {
  Rig rig;
  rig.SetTime("11:59");
  rig.Stop();
  const std::string edited = absl::StrReplaceAll(
      Village("", Millers(1)), {{"[180000, 0]", "[1014000, 0]"}, {"\"shop\"", "\"store\""}});
  ASSERT_EQ(rig.Open(edited), absl::OkStatus());
  EXPECT_EQ(rig.Npc().state(), v1::NPC_STATE_WALKING) << "an edit is no reason to hurry";
  for (int start = 0; start < 2; ++start) {
    EXPECT_EQ(rig.Npc().position().x_mm(), 174'000);
    EXPECT_GT(ArrivalOf(rig.Npc()), Ms("12:05"));
    EXPECT_EQ(rig.Npc("v:grocer").place(), "store");
    rig.Reopen();
  }
  EXPECT_EQ(rig.Npc("v:m0").place(), "mill");
}

}  // namespace
}  // namespace belfry::test
