#include <gmock/gmock.h>

#include <array>
#include <tuple>

#include "support/seeded_random.h"
#include "unit/sim/support/random_town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using base::kDay;

constexpr uint64_t kSeeds = 100;
constexpr GameDuration kBeat = 20s;  // Entries are spread over most of the day.

// The transitions from the `first` on, with their times in milliseconds after `origin`.
auto Log(const Town& town, size_t first = 0, GameTime origin = {}) {
  std::vector<std::tuple<int64_t, NpcIndex, std::string_view, std::string_view>> log;
  for (const Transition& t : std::span(town.transitions()).subspan(first)) {
    log.emplace_back((t.time - origin).count(), t.npc, NameOf(t.from), NameOf(t.to));
  }
  return log;
}

TEST(Simulation, GivesTheSameTransitionsHoweverARunIsCutIntoSteps) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    const CommandSequence sequence = RandomSequence(seed, kBeat);
    Town whole(sequence.world, sequence.start);
    Town cut(sequence.world, sequence.start);
    test::SeededRandom rng(seed);
    for (const Command& command : sequence.commands) {
      while (command.kind == Command::Kind::kRun && !rng.OneIn(8)) {
        cut.simulation().RunTo(cut.now() +
                               rng.Uniform(0, (command.time - cut.now()).count()) * 1ms);
      }
      Apply(command, whole);
      Apply(command, cut);
    }
    ASSERT_EQ(Log(cut), Log(whole)) << "seed " << seed;
    ASSERT_EQ(cut.activity_log(), whole.activity_log()) << "seed " << seed;
  }
}

TEST(Simulation, RepeatsItselfExactlyForThirtyUndisturbedDays) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    Town town(RandomSequence(seed, 5s).world, At("d-15 12:00"));
    const auto next_day = [&] {
      const size_t first = town.transitions().size();
      const GameTime noon = town.now();
      town.simulation().RunTo(noon + kDay);
      return Log(town, first, noon);
    };
    const auto first_day = next_day();
    for (int day = 2; day <= 30; ++day) {
      ASSERT_EQ(next_day(), first_day) << "seed " << seed << ", day " << day;
    }
  }
}

TEST(Simulation, NeverLengthensTheWayLeftAfterATalk) {
  int walks = 0;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    const CommandSequence sequence = RandomSequence(seed, kBeat);
    Town town(sequence.world, sequence.start);
    while (!town.npc().moving() && town.now() < sequence.start + kDay) {
      town.simulation().RunTo(town.now() + 1min);
    }
    walks += town.npc().moving() ? 1 : 0;

    const Point goal = town.npc().goal.point;
    const auto way_left = [&] { return nav::Distance(town.Position(), goal); };
    test::SeededRandom rng(seed);
    while (town.npc().moving() && town.npc().next_event > town.now() + 1s) {
      const int64_t before = way_left();
      town.Talk();
      town.simulation().RunTo(town.now() + rng.Uniform(0, 600'000) * 1ms);
      town.EndTalk();
      ASSERT_EQ(way_left(), before) << "seed " << seed;
      town.simulation().RunTo(town.now() + (town.npc().next_event - town.now()) / 3);
      ASSERT_LE(way_left(), before) << "seed " << seed;
    }
  }
  EXPECT_GT(walks, kSeeds / 2);
}

TEST(Simulation, CountsTheNpcsInEachState) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    const CommandSequence sequence = RandomSequence(seed, kBeat);
    Town town(sequence.world, sequence.start);
    for (const Command& command : sequence.commands) {
      Apply(command, town);
      std::array<size_t, 4> census{};
      for (NpcIndex index = 0; index < sequence.world->npcs.size(); ++index) {
        ++census.at(static_cast<size_t>(town.npc(index).state));
      }
      for (size_t state = 0; state < census.size(); ++state) {
        ASSERT_EQ(town.simulation().CountIn(static_cast<State>(state)), census.at(state))
            << "seed " << seed;
      }
    }
  }
}

TEST(Simulation, ReportsNothingOfAnUnchangedActivity) {
  Town town("07:00",
            {.entries = {Entry("06:00", "work", "bakery"), Entry("12:00", "work", "bakery")}});
  town.Run("d3 13:00");
  town.Set("d1 08:00");
  town.Run("d1 09:00");
  EXPECT_THAT(town.TakeLog(), testing::IsEmpty());
}

TEST(Simulation, ReportsANewActivityOnTheSameSpot) {
  Town town("07:00",
            {.entries = {Entry("06:00", "work", "bakery"), Entry("12:00", "sit", "bakery")}});
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), testing::ElementsAre("d1 12:00 at bakery"));
  EXPECT_EQ(town.npc().act->mode, Mode::kSit);
}

}  // namespace
}  // namespace belfry::sim
