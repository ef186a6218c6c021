#include "sim/follower.h"

#include <gtest/gtest.h>

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;

// At this rate a game minute is a real second.
constexpr Pace kRunning{.rate = 60};
constexpr Pace kPaused{.rate = 60, .paused = true};
constexpr GameTime kNoon(12h);

// Whether a report of `time` is a step, when ours is noon and the report before it said `last`.
bool IsStep(GameTime last, GameTime time, Pace our_pace = kRunning, Pace pace = kRunning) {
  Follower follower;
  follower.IsStep(last, our_pace, last, our_pace);
  return follower.IsStep(kNoon, our_pace, time, pace);
}

TEST(Follower, TakesOnlyReportsWithAHigherSequenceNumber) {
  Follower follower;
  EXPECT_FALSE(follower.IsStale("game", 5));
  EXPECT_TRUE(follower.IsStale("game", 3));
  EXPECT_TRUE(follower.IsStale("game", 4));
  EXPECT_TRUE(follower.IsStale("game", 5));
  EXPECT_FALSE(follower.IsStale("game", 6));
}

TEST(Follower, LetsANewSourceCountFromTheStart) {
  Follower follower;
  EXPECT_FALSE(follower.IsStale("first run", 900));
  EXPECT_FALSE(follower.IsStale("second run", 1));
  EXPECT_TRUE(follower.IsStale("second run", 1));
}

TEST(Follower, IgnoresAnOldReportThatArrivesAfterOneFromAnotherSource) {
  Follower follower;
  EXPECT_FALSE(follower.IsStale("first run", 900));
  EXPECT_FALSE(follower.IsStale("second run", 1));
  EXPECT_TRUE(follower.IsStale("first run", 899));
}

TEST(Follower, TakesUpToTwoRealSecondsAheadAsDrift) {
  EXPECT_FALSE(IsStep(kNoon, kNoon + 2min));
  EXPECT_TRUE(IsStep(kNoon, kNoon + 2min + 1ms));
}

TEST(Follower, TakesUpToTwoRealSecondsBackAsDrift) {
  EXPECT_FALSE(IsStep(kNoon, kNoon - 2min));
  EXPECT_TRUE(IsStep(kNoon, kNoon - 2min - 1ms));
}

TEST(Follower, ForgivesTwentyRealSecondsOfDelayIfTheGamesClockHasNotGoneBack) {
  EXPECT_FALSE(IsStep(kNoon - 21min, kNoon - 20min));
  EXPECT_TRUE(IsStep(kNoon - 21min, kNoon - 20min - 1ms));
}

TEST(Follower, GivesAFirstReportNoAllowanceForDelay) {
  EXPECT_TRUE(Follower().IsStep(kNoon, kRunning, kNoon - 3min, kRunning));
}

TEST(Follower, JudgesByTheFasterOfTheTwoRates) {
  EXPECT_FALSE(IsStep(kNoon, kNoon + 15min, kRunning, {.rate = 600}));
  EXPECT_FALSE(IsStep(kNoon, kNoon + 15min, {.rate = 600}, kRunning));
}

TEST(Follower, DoesNotJumpBackWhenNewsOfAPauseComesLate) {
  EXPECT_FALSE(IsStep(kNoon - 10s, kNoon - 5s, kRunning, kPaused));
  EXPECT_FALSE(IsStep(kNoon - 5s, kNoon - 5s, kPaused, kPaused));
}

TEST(Follower, TakesAnyMoveOfAPausedClockAsAStep) {
  EXPECT_TRUE(IsStep(kNoon, kNoon + 1ms, kPaused, kPaused));
  EXPECT_TRUE(IsStep(kNoon, kNoon - 1ms, kPaused, kPaused));
}

}  // namespace
}  // namespace belfry::sim
