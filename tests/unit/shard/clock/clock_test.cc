#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

TEST(Clock, RunsAtTheWorldsRate) {
  Rig rig;
  rig.Pass(10s);
  EXPECT_EQ(rig.Clock().time_ms(), Ms("11:10"));
}

TEST(Clock, NeverJumpsHoweverLongTheProcessStalls) {
  Rig rig;
  rig.Stall(24min + 50s);
  EXPECT_EQ(rig.Clock().time_ms(), Ms("d2 11:50"));
  EXPECT_EQ(rig.Clock().generation(), 0);
  EXPECT_EQ(rig.Npc().position().x_mm(), 120'000);
}

TEST(Clock, AMachineTooSlowForTheRateStillAnswersAndCanBePaused) {
  Rig rig;
  ASSERT_TRUE(rig.SetClock(Text{"rate: 86400"}).ok());
  base::RealTime now;
  rig.options.clocks.monotonic = [&] { return now += 60ms; };  // Each look at it takes that long.
  rig.Reopen();
  now += 1h;
  const v1::Clock paused = rig.SetClock(Text{"paused: true"})->clock();
  EXPECT_GT(paused.time_ms(), Ms("11:00"));
  EXPECT_LT(paused.time_ms(), Ms("12:00"));
  EXPECT_EQ(rig.Clock().time_ms(), paused.time_ms());
}

TEST(Clock, IgnoresTheWallClock) {
  Rig rig;
  rig.wall_clock_error = -5h;
  rig.Pass(1s);
  EXPECT_EQ(rig.Clock().time_ms(), Ms("11:01"));
}

TEST(Clock, PausesAndResumesAtItsNewRate) {
  Rig rig;
  ASSERT_TRUE(rig.SetClock(Text{"paused: true rate: 120"}).ok());
  rig.Pass(5s);
  EXPECT_EQ(rig.Clock().time_ms(), Ms("11:00"));
  ASSERT_TRUE(rig.SetClock(Text{"paused: false"}).ok());
  rig.Pass(5s);
  EXPECT_EQ(rig.Clock().time_ms(), Ms("11:10"));
}

TEST(Clock, JumpsOnlyBeyondSkipHoursOrBackUnlessToldWhich) {
  Rig rig;
  EXPECT_FALSE(rig.SetClock(Text{"advance_ms: 7200000"})->jumped());
  EXPECT_TRUE(rig.SetClock(Text{"advance_ms: 7200001"})->jumped());
  EXPECT_TRUE(rig.SetClock(Text{"advance_ms: -1"})->jumped());
  EXPECT_TRUE(rig.SetClock(Text{"advance_ms: 1 step: STEP_JUMP"})->jumped());
  EXPECT_FALSE(rig.SetClock(Text{"advance_ms: 86400000 step: STEP_RUN"})->jumped());
  EXPECT_EQ(rig.Clock().generation(), 3);
}

TEST(Clock, AChangeIsNeitherSeenNorAnsweredUntilItIsSaved) {
  Rig rig;
  bool answered = false;
  rig.shard().SetClock(Text{"hour: 20"}, [&](const auto& result) { answered = result.ok(); });
  EXPECT_FALSE(answered);
  EXPECT_EQ(rig.Npc().place(), "mill");
  EXPECT_TRUE(rig.Talk("v:grocer").ok()) << "talks do not wait for the disk";

  rig.Stall(2s);
  rig.Settle();
  EXPECT_TRUE(answered);
  EXPECT_EQ(rig.Npc().place(), "well");
  EXPECT_EQ(rig.Clock().time_ms(), Ms("20:02")) << "the time that the save took is made up";
}

TEST(Clock, ARetriedSkipSkipsOnceAcrossACrashToo) {
  Rig rig;
  const Text skip{"request_id: 'nap' advance_ms: 28800000 paused: true"};
  std::vector<int64_t> answers;
  for (int i = 0; i < 2; ++i) {
    rig.shard().SetClock(skip, [&](auto result) { answers.push_back(result->clock().time_ms()); });
  }
  rig.Settle();
  rig.Reopen();
  answers.push_back(rig.SetClock(skip)->clock().time_ms());
  EXPECT_EQ(answers, std::vector<int64_t>(3, Ms("19:00")));
  EXPECT_EQ(rig.Clock().time_ms(), Ms("19:00"));
}

TEST(Clock, ARetryIsAnsweredThoughItWouldNowBeRefused) {
  Rig rig;
  const Text run{absl::StrCat("request_id: 'a' step: STEP_RUN time_ms: ", Ms("11:30"))};
  ASSERT_TRUE(rig.SetClock(run).ok());
  rig.Pass(1s);
  EXPECT_EQ(ReasonOf(rig.SetClock(run).status()), "OK");
}

TEST(Clock, ARequestIdCannotBeUsedForSomethingElse) {
  Rig rig;
  ASSERT_TRUE(rig.SetClock(Text{"request_id: 'a' hour: 12"}).ok());
  EXPECT_EQ(ReasonOf(rig.SetClock(Text{"request_id: 'a' hour: 13"}).status()), "REQUEST_ID_REUSED");
  EXPECT_EQ(rig.Clock().time_ms(), Ms("12:00"));
}

TEST(Clock, AStopFinishesTheChangeBeingSavedAndRefusesTheRest) {
  Rig rig;
  std::vector<std::string> outcomes;
  const auto note = [&](const auto& result) { outcomes.push_back(ReasonOf(result.status())); };
  rig.shard().SetClock(Text{"hour: 20"}, note);
  rig.shard().SetClock(Text{"hour: 23"}, note);
  rig.Stop();
  rig.Reopen();
  EXPECT_THAT(outcomes, testing::ElementsAre("NOT_SERVING", "OK"));
  EXPECT_EQ(rig.Clock().time_ms(), Ms("20:00"));
}

}  // namespace
}  // namespace belfry::test
