#include <random>

#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

class Following : public testing::Test {
 protected:
  v1::FollowClockResponse Report(const std::string& fields) {
    return rig.shard()
        .FollowClock(Text{absl::StrCat("sequence: ", ++sequence, " ", fields)})
        .value();
  }
  v1::FollowClockResponse Report(int64_t time_ms, double rate = 60) {
    return Report(absl::StrCat("time_ms: ", time_ms, " rate: ", rate));
  }

  Rig rig;
  int sequence = 0;
};

TEST_F(Following, JitterEveryFrameMovesNothingBackAndTellsWatchersNothing) {
  const WatchClient& viewer = rig.Watch(Text{"area { npcs { ids: 'v:hermit' } }"});
  std::mt19937 random(7);
  std::uniform_int_distribution<int64_t> jitter(-1800, 1800);  // 30 real milliseconds.
  int64_t game = rig.Clock().time_ms();
  for (int frame = 0; frame < 600; ++frame, game += int64_t{16} * 60) {
    const int64_t before = rig.Clock().time_ms();
    Report(game + jitter(random));
    rig.Pass(16ms);
    ASSERT_GT(rig.Clock().time_ms(), before);
  }
  EXPECT_NEAR(rig.Clock().time_ms(), game, 1000);
  EXPECT_TRUE(rig.Clock().following());
  EXPECT_EQ(viewer.messages.size(), 1);
}

TEST_F(Following, DriftIsSlewedAwayInBothDirections) {
  for (const int64_t drift : {-90'000, 90'000}) {
    const int64_t game = rig.Clock().time_ms() + drift;
    EXPECT_EQ(Report(game).clock().time_ms(), game - drift);
    rig.Pass(5s);
    EXPECT_EQ(rig.Clock().time_ms(), game + 300'000);
  }
  EXPECT_EQ(rig.Clock().generation(), 0);
}

TEST_F(Following, AStaleReportIsIgnoredButANewSourceStartsAfresh) {
  Report("source: 'a' hour: 11 rate: 60");
  EXPECT_TRUE(rig.shard().FollowClock(Text{"source: 'a' sequence: 1 hour: 20"})->stale());
  EXPECT_EQ(rig.Clock().time_ms(), Ms("11:00"));
  EXPECT_FALSE(rig.shard().FollowClock(Text{"source: 'b' sequence: 1 hour: 20"})->stale());
  EXPECT_EQ(rig.Clock().time_ms(), Ms("20:00"));
}

TEST_F(Following, ASleepInTheGameIsAJumpThatWaitsForNoDisk) {
  const WatchClient& viewer = rig.Watch(Text{"area { everything {} }"});
  EXPECT_EQ(Report("hour: 23 rate: 60").clock().time_ms(), Ms("23:00"));
  EXPECT_EQ(rig.Npc().place(), "cottage");
  rig.Pass(50ms);
  EXPECT_TRUE(viewer.messages.back().jumped());
}

TEST_F(Following, AReportThatASetOvertookDoesNotUndoIt) {
  Report("hour: 22 rate: 60");
  ASSERT_TRUE(rig.SetClock(Text{"hour: 6"}).ok());
  EXPECT_TRUE(Report("hour: 22.01 rate: 60").stale());
  EXPECT_FALSE(Report("hour: 6.01 rate: 60").stale());
  EXPECT_EQ(rig.Clock().time_ms(), Ms("d2 06:00"));
}

TEST_F(Following, ALongHitchInTheGameDoesNotCostADay) {
  Report("hour: 11 rate: 60");
  rig.Pass(90s);
  EXPECT_EQ(Report("hour: 11.05 rate: 60").clock().time_ms(), Ms("11:03"));
}

TEST_F(Following, AGameThatReportsOnceADayKeepsItsDays) {
  Report("hour: 11 rate: 60");
  rig.Stall(24min);
  EXPECT_EQ(Report("hour: 11 rate: 60").clock().time_ms(), Ms("d2 11:00"));
}

TEST_F(Following, MidnightByTheHourIsNoJump) {
  rig.SetTime("23:54");
  rig.Pass(1s);
  const v1::Clock clock = Report("hour: 0.1 rate: 0").clock();
  EXPECT_EQ(clock.time_ms(), Ms("d2 00:06"));
  EXPECT_EQ(clock.generation(), 1);
}

TEST_F(Following, AGameThatPausesStopsTheClockWithoutAJumpBack) {
  const WatchClient& viewer = rig.Watch(Text{"area { everything {} }"});
  const int64_t ours = rig.Clock().time_ms();
  Report(ours - 1200);
  for (int frame = 0; frame < 20; ++frame) {
    Report(ours - 1200, 0);
    rig.Pass(50ms);
  }
  EXPECT_EQ(rig.Clock().time_ms(), ours);
  EXPECT_EQ(rig.Clock().generation(), 0);
  ASSERT_EQ(viewer.messages.size(), 2);
  EXPECT_TRUE(viewer.messages.back().clock().paused());
}

TEST_F(Following, AReportDuringASaveIsAnsweredAtOnceAndTakenAfterIt) {
  rig.shard().SetClock(Text{"rate: 10"}, [](const auto&) {});
  EXPECT_EQ(Report("hour: 20 rate: 30").clock().time_ms(), Ms("11:00"));
  rig.Settle();
  EXPECT_EQ(rig.Clock().time_ms(), Ms("20:00"));
  EXPECT_EQ(rig.Clock().rate(), 30);
}

}  // namespace
}  // namespace belfry::test
