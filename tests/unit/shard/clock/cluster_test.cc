// Two shards that share a clock and flags, each with a wall clock that the test can put wrong.

#include <random>

#include "support/two_zones.h"
#include "unit/shard/support/fake_cluster.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SharedWorld : public testing::Test {
 protected:
  SharedWorld() {
    north.zone = "north";
    south.zone = "south";
    north.options.cluster = north_line;
    south.options.cluster = south_line;
    for (Rig* rig : {&north, &south}) EXPECT_EQ(rig->Open(TwoZones()), absl::OkStatus());
  }

  // In frames, in none of which a clock may go back but by a jump.
  void Pass(std::chrono::milliseconds time) {
    for (; time > 0ms; time -= 50ms) {
      for (Rig* rig : {&north, &south}) {
        const v1::Clock before = rig->Clock();
        rig->Pass(std::min(time, 50ms));
        if (rig->Clock().generation() == before.generation()) {
          ASSERT_GE(rig->Clock().time_ms(), before.time_ms());
        }
      }
    }
  }

  absl::StatusOr<v1::SetClockResponse> Set(Rig& through, const std::string& request) {
    auto response = through.SetClock(Text{request});
    north.Settle();
    south.Settle();
    return response;
  }

  void ExpectBothAt(const std::string& time) {
    EXPECT_EQ(base::FormatTime(base::FromMillis(north.Clock().time_ms())), time);
    EXPECT_EQ(south.Clock().ShortDebugString(), north.Clock().ShortDebugString());
  }

  int64_t Gap() { return south.Clock().time_ms() - north.Clock().time_ms(); }

  // South is down for so long.
  void Outage(std::chrono::milliseconds time) {
    south_line->Leave();
    south.Crash();
    north.Pass(time);
    south.Stall(time);
  }

  v1::FollowClockResponse Report(int64_t time_ms, double rate = 60) {
    const v1::FollowClockRequest request =
        Text{absl::StrCat("sequence: ", ++sequence, " time_ms: ", time_ms, " rate: ", rate)};
    auto response = north.shard().FollowClock(request).value();
    north.Settle();
    south.Settle();
    return response;
  }

  FakeCluster etcd;
  std::shared_ptr<FakeCluster::Client> north_line = etcd.NewClient();
  std::shared_ptr<FakeCluster::Client> south_line = etcd.NewClient();
  Rig north{std::nullopt};
  Rig south{std::nullopt};
  int sequence = 0;
};

TEST_F(SharedWorld, TimePassesWithNothingWritten) {
  Pass(60s);
  ExpectBothAt("d1 07:00");
  EXPECT_EQ(etcd.writes, 1);
}

TEST_F(SharedWorld, AJumpThroughOnePlacesTheOthersNpcsAndTellsItsWatchers) {
  const WatchClient& viewer = south.Watch(Text{"area { everything {} }"});
  north.Pass(engine::kFlushPeriod);  // As south has, to begin the watch.
  EXPECT_TRUE(Set(north, "hour: 12")->jumped());
  ExpectBothAt("d1 12:00");
  EXPECT_EQ(Doing(south.Npc("z:sam")), "at mill");
  EXPECT_TRUE(viewer.messages.back().jumped());
}

TEST_F(SharedWorld, AShortStepIsWalkedOnEveryShard) {
  EventClient& reader = south.Read(Text{"filter { npc_ids: 'z:sam' }"});
  EXPECT_FALSE(Set(north, "hour: 8")->jumped());
  Pass(50ms);
  EXPECT_THAT(reader.TakeLines(), ElementsAre("d1 07:45 SET_OFF z:sam", "d1 08:00 ARRIVED z:sam"));
}

TEST_F(SharedWorld, TheClockSetsAFlagWithNothingWrittenAndAnOverrideIsShared) {
  const std::string content =
      TwoZones(R"(, {"kind": "flag", "id": "dawn", "from": "06:01", "until": "07:00"})");
  const auto dawn = [](Rig& rig) { return rig.shard().queries().ListFlags({})->flags(0).on(); };
  for (Rig* rig : {&north, &south}) ASSERT_OK(rig->Reload(content));
  Pass(2s);
  EXPECT_TRUE(dawn(north) && dawn(south));
  EXPECT_EQ(etcd.writes, 1);

  ASSERT_OK(north.SetFlag("dawn", false));
  south.Settle();
  EXPECT_FALSE(dawn(north) || dawn(south));
  EXPECT_THAT(etcd.Backup().flags.off(), ElementsAre("dawn"));

  etcd.LoseData();
  south.Reopen();  // It puts the override back.
  EXPECT_THAT(etcd.Backup().flags.off(), ElementsAre("dawn"));
  north_line->Mend();
  north.Settle();
  EXPECT_TRUE(south.Await(south.shard(), &api::Shard::SetFlags, "reset: 'dawn'")->changed());
  north.Settle();
  EXPECT_TRUE(dawn(north) && dawn(south));
  EXPECT_EQ(etcd.Backup().flags.ByteSizeLong(), 0);
}

TEST_F(SharedWorld, ASkipRetriedThroughTheOtherShardIsMadeOnce) {
  const std::string skip = "request_id: 'sleep' advance_ms: 28800000";
  const v1::SetClockResponse first = Set(north, skip).value();
  Pass(1s);
  EXPECT_EQ(Set(south, skip)->ShortDebugString(), first.ShortDebugString());
  ExpectBothAt("d1 14:01");
  EXPECT_EQ(ReasonOf(Set(south, "request_id: 'sleep' hour: 3").status()), "REQUEST_ID_REUSED");
}

TEST_F(SharedWorld, ARetryIsAnsweredThoughItWouldNowBeRefused) {
  const std::string run = absl::StrCat("request_id: 'r' step: STEP_RUN time_ms: ", Ms("07:00"));
  ASSERT_OK(Set(north, run));
  Pass(1s);
  EXPECT_EQ(Set(south, run)->clock().time_ms(), Ms("07:00"));
  EXPECT_EQ(ReasonOf(Set(south, "step: STEP_RUN time_ms: 0").status()), "STEP_OUT_OF_RANGE");
}

TEST_F(SharedWorld, ChangesThatRaceAreBothMade) {
  // South has not yet heard of north's.
  ASSERT_OK(north.SetClock(Text{"advance_ms: 3600000"}));
  ASSERT_OK(Set(south, "advance_ms: 60000"));
  ExpectBothAt("d1 07:01");
  ASSERT_OK(north.SetFlag("rain", true));
  ASSERT_OK(south.SetFlag("fair", true));
  north.Settle();
  for (Rig* rig : {&north, &south}) {
    EXPECT_EQ(rig->shard().queries().ListFlags({})->ShortDebugString(),
              R"(flags { name: "fair" on: true } flags { name: "rain" on: true })");
  }
}

TEST_F(SharedWorld, APauseThatIsHeardOfLateStopsBothAtTheSameTime) {
  ASSERT_OK(north.SetClock(Text{"paused: true"}));
  south.Stall(80ms);
  EXPECT_GT(south.Clock().time_ms(), Ms("06:00"));
  south.Settle();
  ExpectBothAt("d1 06:00:06");
}

TEST_F(SharedWorld, ALowerRateThatIsHeardOfLateLeavesNoShardFarAhead) {
  ASSERT_OK(Set(north, "rate: 3600"));
  ASSERT_OK(north.SetClock(Text{"rate: 1"}));
  north.Stall(80ms);
  south.Stall(80ms);
  EXPECT_GT(south.Clock().time_ms(), Ms("06:04"));
  south.Settle();
  Pass(3s);
  ExpectBothAt("d1 06:06:03.080");
}

TEST_F(SharedWorld, AShardThatIsBehindCannotTakeTheWorldBackThroughAnEmptyEtcd) {
  Outage(0s);
  ASSERT_OK(north.SetClock(Text{"hour: 12 paused: true"}));
  ASSERT_OK(north.SetFlag("rain", true));
  north_line->Leave();
  north.Crash();
  etcd.LoseData();
  south.Reopen();
  EXPECT_EQ(south.Clock().time_ms(), Ms("06:00"));
  north.Reopen();
  Pass(50ms);
  ExpectBothAt("d1 12:00");
  for (Rig* rig : {&north, &south})
    EXPECT_TRUE(rig->shard().queries().ListFlags({})->flags(1).on());
}

TEST_F(SharedWorld, AWorldThatANewShardBeginsInAnEmptyEtcdGivesWayHoweverItIsChanged) {
  ASSERT_OK(Set(north, absl::StrCat("paused: true time_ms: ", Ms("d40 12:00"))));
  ASSERT_OK(north.SetFlag("rain", true));
  Outage(1s);
  north_line->Cut();
  etcd.LoseData();
  south.options.database += "-second";
  south.Reopen();
  ASSERT_OK(Set(south, "hour: 20"));
  north_line->Mend();
  Pass(100ms);
  ExpectBothAt("d40 12:00");
  for (Rig* rig : {&north, &south})
    EXPECT_TRUE(rig->shard().queries().ListFlags({})->flags(1).on());
}

TEST_F(SharedWorld, AChangeThroughAShardThatIsBehindDoesNotTakeTheWorldBack) {
  Pass(1s);
  Outage(0s);
  ASSERT_OK(north.SetClock(Text{absl::StrCat("paused: true time_ms: ", Ms("d40 12:00"))}));
  north_line->Cut();
  etcd.LoseData();
  south.Stall(5s);
  south.Reopen();
  ASSERT_OK(Set(south, "hour: 20"));
  north_line->Mend();
  Pass(100ms);
  ExpectBothAt("d40 12:00");
}

TEST_F(SharedWorld, AChangeAfterEtcdsLossStandsIfNothingWasMissed) {
  Pass(1s);
  Outage(1s);
  north_line->Cut();
  etcd.LoseData();
  south.Reopen();
  ASSERT_OK(Set(south, "hour: 20 paused: true"));
  north_line->Mend();
  Pass(100ms);
  ExpectBothAt("d1 20:00");
}

TEST_F(SharedWorld, AChangeAfterEtcdIsRestoredFromAnOldBackupDoesNotTakeTheWorldBack) {
  ASSERT_OK(Set(north, "hour: 7"));
  const engine::ClusterState::State backup = etcd.Backup();
  Pass(1s);
  ASSERT_OK(Set(north, absl::StrCat("paused: true time_ms: ", Ms("d40 12:00"))));
  Outage(1s);
  north_line->Cut();
  etcd.Restore(backup);
  south.options.database += "-second";
  south.Reopen();
  ASSERT_OK(Set(south, "hour: 20"));
  north_line->Mend();
  Pass(100ms);
  ExpectBothAt("d40 12:00");
}

// South begins a world on a new database, and then north joins with one that has run alone.
int64_t TimeAfterASplit(const std::string& north_time, const std::string& south_time) {
  FakeCluster etcd;
  Rig north(TwoZones());
  north.SetTime(north_time);
  north.Stop();
  Rig south(std::nullopt);
  for (const auto& [rig, zone] : {std::pair{&south, "south"}, {&north, "north"}}) {
    rig->Stall(1min);
    rig->zone = zone;
    rig->options.cluster = etcd.NewClient();
    EXPECT_EQ(rig->Open(TwoZones()), absl::OkStatus());
    if (rig == &south) south.SetTime(south_time);
  }
  for (Rig* rig : {&north, &south}) rig->Settle();
  EXPECT_EQ(north.Clock().time_ms(), south.Clock().time_ms());
  return north.Clock().time_ms();
}

TEST(SplitWorld, KeepsItsClockThoughANewZonesShardComesFirstButSetsNoneBack) {
  EXPECT_EQ(TimeAfterASplit("d40 12:00", "d1 09:00"), Ms("d40 12:00"));
  EXPECT_EQ(TimeAfterASplit("d1 09:00", "d40 12:00"), Ms("d40 12:00"));
}

TEST(Stamps, OfTwoHistoriesThatHavePartedTheOneThatWentOnFirstHoldsHoweverBothGoOn) {
  const auto change = [](const engine::Stamp& before, int second, bool after_connecting) {
    return engine::NextStamp(before, engine::WallTime(std::chrono::seconds(second)),
                             after_connecting);
  };
  const engine::Stamp common = change(engine::FirstStamp({}), 1, true);
  const engine::Stamp lost = change(common, 2, false);
  const engine::Stamp fork = change(change(common, 3, true), 4, true);
  for (const engine::Stamp& real : {lost, change(lost, 5, true), change(lost, 5, false)}) {
    EXPECT_TRUE(engine::Supersedes(real, fork));
    EXPECT_FALSE(engine::Supersedes(fork, real));
    EXPECT_FALSE(engine::Supersedes(common, real));
    EXPECT_FALSE(engine::Supersedes(real, real));
  }
}

TEST_F(SharedWorld, AReportThatComesHardOnAWriteIsTakenUpLater) {
  Report(Ms("06:00"));
  Pass(50ms);
  EXPECT_FALSE(Report(Ms("06:00:03"), 0).stale());
  EXPECT_FALSE(south.Clock().paused());
  Pass(300ms);
  EXPECT_TRUE(north.Clock().paused());
  EXPECT_TRUE(south.Clock().paused());
}

TEST_F(SharedWorld, AWallClockThatIsSteppedIsSlewedToEitherWay) {
  for (const std::chrono::milliseconds error : {-3s, 3s, 0s}) {
    const int64_t gap_before = Gap();
    south.wall_clock_error = error;
    Pass(2s);
    EXPECT_LE(std::abs(Gap() - gap_before), 60'000);  // Half the rate.
    Pass(30s);
    EXPECT_NEAR(Gap(), error.count() * 60, 2);
  }
  EXPECT_EQ(south.Clock().generation(), 0);
}

TEST_F(SharedWorld, AShardThatWasDownComesBackAtTheWorldsTime) {
  Outage(30s);
  south.Reopen();
  ExpectBothAt("d1 06:30");
  Outage(600s);
  south.Reopen();
  ExpectBothAt("d1 16:30");
  EXPECT_EQ(Doing(south.Npc("z:sam")), "at mill");
}

TEST_F(SharedWorld, AShardThatWasDownTakesUpWhatItMissed) {
  Pass(10s);
  Outage(1s);
  ASSERT_OK(north.SetFlag("rain", true));
  ASSERT_OK(north.SetClock(Text{"hour: 5.5 paused: true"}));
  south.Stall(600s);
  south.Reopen();
  ExpectBothAt("d1 05:30");
  EXPECT_TRUE(south.shard().queries().ListFlags({})->flags(1).on());
}

TEST_F(SharedWorld, WithoutEtcdAShardRunsOnRestartsAndRefusesChanges) {
  ASSERT_OK(south.SetFlag("rain", true));
  south_line->Cut();
  Pass(10s);
  for (const absl::Status& refused :
       {Set(south, "hour: 9").status(), south.SetFlag("fair", true),
        south.shard().FollowClock(Text{"sequence: 1 hour: 9"}).status()}) {
    EXPECT_EQ(ReasonOf(refused), "ETCD_UNAVAILABLE");
    EXPECT_THAT(std::string(refused.message()), HasSubstr("etcd is away"));
  }
  EXPECT_EQ(south.shard().GetStatus().etcd().error(), "etcd is away");
  EXPECT_EQ(ReasonOf(south.shard().directory().Find(Text{"zone: 'north'"}).status()),
            "ETCD_UNAVAILABLE");
  Outage(20s);
  south.Reopen();
  ExpectBothAt("d1 06:30");
  EXPECT_TRUE(south.shard().queries().ListFlags({})->flags(1).on());
}

TEST_F(SharedWorld, AShardThatMissedAPauseWaitsForTheWorldInsteadOfGoingBack) {
  south_line->Cut();
  ASSERT_OK(Set(north, "paused: true"));
  Pass(5s);
  south_line->Mend();
  south.Settle();
  Pass(1s);
  EXPECT_EQ(south.Clock().time_ms(), Ms("06:05"));
  EXPECT_EQ(south.shard().GetStatus().etcd().drift_ms(), Gap());
  ASSERT_OK(Set(north, "paused: false"));
  Pass(20s);
  EXPECT_NEAR(Gap(), 0, 2);
}

TEST_F(SharedWorld, AShardThatHasRunHoursPastAPauseJumpsBackAndTellsItsWatchers) {
  south_line->Cut();
  ASSERT_OK(Set(north, "paused: true"));
  Outage(600s);
  south.Reopen();
  const WatchClient& viewer = south.Watch(Text{"area { everything {} }"});
  EXPECT_EQ(Doing(south.Npc("z:sam")), "at mill");
  south_line->Mend();
  south.Settle();
  EXPECT_EQ(Gap(), 0);
  EXPECT_EQ(Doing(south.Npc("z:sam")), "at row");
  EXPECT_TRUE(viewer.messages.back().jumped());
}

TEST_F(SharedWorld, NewsWaitsForAChangeThatIsBeingSavedAndNotForTheDisk) {
  bool spawned = false;
  south.shard().Direct<v1::SpawnNpcsResponse, v1::SpawnNpcsRequest>(
      Text{"npcs { id: 'z:new' routine: 'z:milling' }"},
      [&](const auto& done) { spawned = done.ok(); });
  ASSERT_OK(north.SetClock(Text{"hour: 12"}));
  south.RunLoopWhileTheDiskStalls();
  EXPECT_EQ(south.Clock().time_ms(), Ms("06:00"));
  south.Settle();
  EXPECT_TRUE(spawned);
  EXPECT_EQ(Doing(south.Npc("z:new")), "at mill");

  ASSERT_OK(north.SetClock(Text{"hour: 22"}));
  south.RunLoopWhileTheDiskStalls();
  ExpectBothAt("d1 22:00");
}

TEST_F(SharedWorld, AFlagThatOneShardsContentLacksWaitsForItsReload) {
  std::string newer = TwoZones();
  newer.replace(newer.find(R"("fair")"), 6, R"("fair", "snow")");
  ASSERT_OK(north.Reload(newer));
  ASSERT_OK(north.SetFlag("snow", true));
  ASSERT_OK(south.SetFlag("rain", true));
  EXPECT_EQ(ReasonOf(south.SetFlag("snow", true)), "INVALID_FIELD");
  ASSERT_OK(south.Reload(newer));
  EXPECT_TRUE(south.shard().queries().ListFlags({})->flags(2).on());
}

TEST_F(SharedWorld, AGamesCycleIsFollowedByAllWithFewWrites) {
  std::mt19937 random(3);
  std::uniform_int_distribution<int64_t> jitter(-1800, 1800);
  int64_t game = Ms("06:00");
  for (int frame = 0; frame < 1200; ++frame, game += int64_t{50} * 61) {  // It runs a little fast.
    EXPECT_FALSE(Report(game + jitter(random)).stale());
    Pass(50ms);
  }
  EXPECT_NEAR(south.Clock().time_ms(), game, 20'000);
  EXPECT_TRUE(south.Clock().following());
  EXPECT_EQ(south.Clock().generation(), 0);
  EXPECT_LT(etcd.writes, 10);

  Pass(300ms);
  Report(Ms("22:00"), 0);
  ExpectBothAt("d1 22:00");
  Pass(300ms);
  ASSERT_OK(Set(south, "hour: 6"));
  EXPECT_TRUE(Report(Ms("22:00"), 0).stale());
  ExpectBothAt("d2 06:00");
}

}  // namespace
}  // namespace belfry::test
