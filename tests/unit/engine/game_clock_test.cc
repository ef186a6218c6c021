#include "engine/clock/game_clock.h"

#include <gtest/gtest.h>

#include "unit/engine/clock_constants.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using base::FormatTime;

constexpr base::RealTime kStart(1000h);

TEST(Clock, RunsAtItsRateHoweverLongNobodyLooks) {
  const engine::GameClock clock(kNoon, kRunning, kStart);
  EXPECT_EQ(FormatTime(clock.At(kStart + 90s)), "d1 13:30");
  EXPECT_EQ(FormatTime(clock.At(kStart + 24h)), "d61 12:00");
}

TEST(Clock, StandsStillWhilePausedAndGoesOnFromThere) {
  engine::GameClock clock(kNoon, kRunning, kStart);
  clock.Steer(kPaused, 0ms, kStart + 1s);
  EXPECT_EQ(FormatTime(clock.At(kStart + 1h)), "d1 12:01");
  clock.Steer({.rate = 120}, 0ms, kStart + 1h);
  EXPECT_EQ(FormatTime(clock.At(kStart + 1h + 1s)), "d1 12:03");
}

TEST(Clock, RoundsDownBeforeTheFirstDayToo) {
  const engine::GameClock clock(GameTime(-5ms), {.rate = 0.001}, kStart);
  EXPECT_EQ(clock.At(kStart + 1999ms), GameTime(-4ms));
}

TEST(Clock, LosesNoTimeByBeingSteeredEveryFrame) {
  engine::GameClock clock(kNoon, {.rate = 1}, kStart);
  for (int frame = 1; frame <= 6000; ++frame) {
    clock.Steer({.rate = 1}, 0ms, kStart + frame * 16'667us);
  }
  EXPECT_LE(abs(clock.At(kStart + 101s) - (kNoon + 101s)), 1ms);
}

TEST(Clock, MakesUpDriftAtBetweenAHalfAndOneAndAHalfOfItsSpeed) {
  for (const GameDuration drift : {-600'000ms, -90ms, 90ms, 600'000ms}) {
    engine::GameClock clock(kNoon, kRunning, kStart);
    clock.Steer(kRunning, drift, kStart);
    ASSERT_EQ(clock.At(kStart), kNoon);
    for (base::RealTime now = kStart; now < kStart + 30s; now += 100ms) {
      const GameDuration step = clock.At(now + 100ms) - clock.At(now);
      ASSERT_NEAR(step.count(), 6000, 3001) << "drift " << drift.count();
    }
    EXPECT_EQ(clock.At(kStart + 30s), kNoon + 30min + drift);
  }
}

TEST(Clock, MakesUpNoDriftWhilePaused) {
  engine::GameClock clock(kNoon, kRunning, kStart);
  clock.Steer(kPaused, -1min, kStart);
  EXPECT_EQ(clock.At(kStart + 1h), kNoon);
}

TEST(Clock, ForgetsItsDriftWhenItIsSet) {
  engine::GameClock clock(kNoon, kRunning, kStart);
  clock.Steer(kRunning, 10min, kStart);
  clock.Set(At("03:00"), kRunning, kStart + 1s);
  EXPECT_EQ(FormatTime(clock.At(kStart + 61s)), "d1 04:00");
}

std::string Meant(std::string_view now, GameDuration time_of_day) {
  return FormatTime(base::TimeOfHour(At(now), time_of_day));
}

TEST(TimeOfHour, IsTheNextTimeThatTheHourComesRound) {
  EXPECT_EQ(Meant("d3 09:00", 9h), "d3 09:00");
  EXPECT_EQ(Meant("d3 09:00", 17h), "d3 17:00");
  EXPECT_EQ(Meant("d3 23:54", 6min), "d4 00:06");
  EXPECT_EQ(Meant("d-3 22:00", 6h), "d-2 06:00");
}

TEST(TimeOfHour, IsAMoveBackByUpToAnHour) {
  EXPECT_EQ(Meant("d3 09:00", 8h), "d3 08:00");
  EXPECT_EQ(Meant("d3 09:00", 8h - 1ms), "d4 07:59:59.999");
  EXPECT_EQ(Meant("d1 00:10", 23h + 50min), "d0 23:50");
}

TEST(TimeOfHour, TakesTwentyFourAsMidnight) {
  EXPECT_EQ(Meant("d3 18:00", 24h), "d4 00:00");
  EXPECT_EQ(Meant("d3 00:30", 24h), "d3 00:00");
}

}  // namespace
}  // namespace belfry::sim
