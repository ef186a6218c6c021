#include "smooth_clock.h"

#include <gtest/gtest.h>

#include <random>

namespace belfry {
namespace {

using namespace std::chrono_literals;

// Frames of 10 ms against a shard at rate 60, so that a frame is 600 game milliseconds.
class ShownClock : public testing::Test {
 protected:
  ShownClock() { Hear(0ms); }

  GameTime Truth() const {
    return GameTime(duration_cast<GameDuration>(now.time_since_epoch() * 60));
  }
  GameDuration Error() const { return clock.shown().time - Truth(); }

  // A reading that took `delay` to come.
  bool Hear(std::chrono::milliseconds delay, uint64_t generation = 0) {
    return clock.Take({{.time = Truth() - delay * 60, .rate = 60, .generation = generation}, now},
                      now);
  }

  // Returns how far the shown clock went.
  GameDuration Frames(int count) {
    const GameTime before = clock.shown().time;
    for (int i = 0; i < count; ++i) clock.Advance(now += 10ms);
    return clock.shown().time - before;
  }

  SmoothClock clock;
  SmoothClock::RealTime now{1h};
};

TEST_F(ShownClock, RunsBetweenReadings) { EXPECT_EQ(Frames(100), 1min); }

TEST_F(ShownClock, BendsToJitterWithoutEverStepping) {
  std::mt19937 random(5);
  for (int i = 0; i < 1000; ++i) {
    const GameTime before = clock.shown().time;
    EXPECT_FALSE(Hear(std::chrono::milliseconds(random() % 150)));
    ASSERT_EQ(clock.shown().time, before);
    ASSERT_NEAR(Frames(1).count(), 600, 31);
  }
  Hear(0ms);
  Frames(400);
  EXPECT_EQ(Error(), 0ms);
}

TEST_F(ShownClock, DoesNotGoBackForAReadingThatWasHeldUp) {
  EXPECT_FALSE(Hear(8s));
  EXPECT_EQ(Frames(1), 300ms);
}

TEST_F(ShownClock, SnapsToAJumpHoweverSmall) {
  EXPECT_TRUE(Hear(5ms, 1));
  EXPECT_EQ(Error(), -300ms);
}

TEST_F(ShownClock, StepsForwardWithASetThatIsNoJump) {
  EXPECT_FALSE(Hear(-60s));
  EXPECT_EQ(Error(), 1h);
}

TEST_F(ShownClock, ShowsExactlyTheTimeOfAPause) {
  const GameTime paused_at = Truth() - 50ms;
  clock.Take({{.time = paused_at, .rate = 60, .paused = true}, now}, now);
  Frames(100);
  EXPECT_EQ(clock.shown().time, paused_at);
}

TEST_F(ShownClock, WaitsForALostShardSoThatItsRestartIsNoJump) {
  const GameTime saved = Truth() - 30s;
  clock.Lose(now);
  EXPECT_EQ(Frames(6000), 2min);
  const GameTime waiting_at = clock.shown().time;
  EXPECT_FALSE(clock.Take({{.time = saved, .rate = 60}, now, true}, now));
  EXPECT_EQ(clock.shown().time, waiting_at);
  Frames(1000);
  EXPECT_EQ(clock.shown().time, saved + 10min);
}

TEST_F(ShownClock, ReportsAJumpIfItComesBackToAMuchEarlierClock) {
  EXPECT_TRUE(clock.Take({{.time = Truth() - 1h, .rate = 60}, now, true}, now));
  EXPECT_EQ(Error(), -1h);
}

}  // namespace
}  // namespace belfry
