#include "sim/state/timing_wheel.h"

#include <gtest/gtest.h>

#include <set>

#include "support/seeded_random.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using Event = TimingWheel::Event;

TEST(TimingWheel, HandsOutAnEventAtItsTimeAndOnlyOnce) {
  TimingWheel wheel(GameTime(0h));
  const Event event{GameTime(1h), 7};
  wheel.Schedule(event);
  EXPECT_EQ(wheel.Next(event.time - 1ms), std::nullopt);
  EXPECT_EQ(wheel.Next(event.time), event);
  EXPECT_EQ(wheel.Next(event.time + 100h), std::nullopt);
}

TEST(TimingWheel, OrdersEventsOfOneTimeByNpc) {
  TimingWheel wheel(GameTime(0h));
  const GameTime time(1h);
  wheel.Schedule({time, 3});
  wheel.Schedule({time, 1});
  EXPECT_EQ(wheel.Next(time), (Event{time, 1}));
  wheel.Schedule({time, 2});
  EXPECT_EQ(wheel.Next(time), (Event{time, 2}));
  EXPECT_EQ(wheel.Next(time), (Event{time, 3}));
}

// Up to a moment, a slot, an hour or several laps of the ring.
GameDuration RandomDelay(test::SeededRandom& rng) {
  return GameDuration(rng.Uniform(0, rng.Pick<GameDuration>({2ms, 40s, 1h, 200h}).count()));
}

TEST(TimingWheel, AgreesWithASortedList) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    test::SeededRandom rng(seed);
    GameTime now(rng.Uniform(-2000, 100) * 1h);
    TimingWheel wheel(now);
    std::multiset<Event> sorted;
    const auto schedule_after = [&](GameTime time) {
      const Event event{time + 1ms + RandomDelay(rng), rng.Uniform<NpcIndex>(0, 5)};
      wheel.Schedule(event);
      sorted.insert(event);
    };
    for (int step = 0; step < 100; ++step) {
      for (int64_t i = rng.Uniform(0, 20); i > 0; --i) schedule_after(now);
      now += RandomDelay(rng);
      while (!sorted.empty() && sorted.begin()->time <= now) {
        const Event expected = sorted.extract(sorted.begin()).value();
        ASSERT_EQ(wheel.Next(now), expected) << "seed " << seed << ", step " << step;
        if (rng.OneIn(2)) schedule_after(expected.time);
      }
      ASSERT_EQ(wheel.Next(now), std::nullopt) << "seed " << seed << ", step " << step;
    }
  }
}

}  // namespace
}  // namespace belfry::sim
