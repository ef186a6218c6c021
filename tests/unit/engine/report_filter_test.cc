#include "engine/clock/report_filter.h"

#include <gtest/gtest.h>

#include "unit/engine/clock_constants.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;

// Whether a report of `time` is a step, when ours is noon and the report before it said `last`.
bool IsStep(base::GameTime last, base::GameTime time, engine::Pace our_pace = kRunning,
            engine::Pace pace = kRunning) {
  engine::ReportFilter filter;
  filter.IsStep(last, our_pace, last, our_pace);
  return filter.IsStep(kNoon, our_pace, time, pace);
}

TEST(ReportFilter, TakesOnlyReportsWithAHigherSequenceNumber) {
  engine::ReportFilter filter;
  EXPECT_FALSE(filter.IsStale("game", 5));
  EXPECT_TRUE(filter.IsStale("game", 3));
  EXPECT_TRUE(filter.IsStale("game", 4));
  EXPECT_TRUE(filter.IsStale("game", 5));
  EXPECT_FALSE(filter.IsStale("game", 6));
}

TEST(ReportFilter, LetsANewSourceCountFromTheStart) {
  engine::ReportFilter filter;
  EXPECT_FALSE(filter.IsStale("first run", 900));
  EXPECT_FALSE(filter.IsStale("second run", 1));
  EXPECT_TRUE(filter.IsStale("second run", 1));
}

TEST(ReportFilter, IgnoresAnOldReportThatArrivesAfterOneFromAnotherSource) {
  engine::ReportFilter filter;
  EXPECT_FALSE(filter.IsStale("first run", 900));
  EXPECT_FALSE(filter.IsStale("second run", 1));
  EXPECT_TRUE(filter.IsStale("first run", 899));
}

TEST(ReportFilter, TakesUpToTwoRealSecondsAheadAsDrift) {
  EXPECT_FALSE(IsStep(kNoon, kNoon + 2min));
  EXPECT_TRUE(IsStep(kNoon, kNoon + 2min + 1ms));
}

TEST(ReportFilter, TakesUpToTwoRealSecondsBackAsDrift) {
  EXPECT_FALSE(IsStep(kNoon, kNoon - 2min));
  EXPECT_TRUE(IsStep(kNoon, kNoon - 2min - 1ms));
}

TEST(ReportFilter, ForgivesTwentyRealSecondsOfDelayIfTheGamesClockHasNotGoneBack) {
  EXPECT_FALSE(IsStep(kNoon - 21min, kNoon - 20min));
  EXPECT_TRUE(IsStep(kNoon - 21min, kNoon - 20min - 1ms));
}

TEST(ReportFilter, GivesAFirstReportNoAllowanceForDelay) {
  EXPECT_TRUE(engine::ReportFilter().IsStep(kNoon, kRunning, kNoon - 3min, kRunning));
}

TEST(ReportFilter, JudgesByTheFasterOfTheTwoRates) {
  EXPECT_FALSE(IsStep(kNoon, kNoon + 15min, kRunning, {.rate = 600}));
  EXPECT_FALSE(IsStep(kNoon, kNoon + 15min, {.rate = 600}, kRunning));
}

TEST(ReportFilter, DoesNotJumpBackWhenNewsOfAPauseComesLate) {
  EXPECT_FALSE(IsStep(kNoon - 10s, kNoon - 5s, kRunning, kPaused));
  EXPECT_FALSE(IsStep(kNoon - 5s, kNoon - 5s, kPaused, kPaused));
}

TEST(ReportFilter, TakesAnyMoveOfAPausedClockAsAStep) {
  EXPECT_TRUE(IsStep(kNoon, kNoon + 1ms, kPaused, kPaused));
  EXPECT_TRUE(IsStep(kNoon, kNoon - 1ms, kPaused, kPaused));
}

}  // namespace
}  // namespace belfry::sim
