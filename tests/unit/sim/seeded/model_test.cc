#include <gtest/gtest.h>

#include "unit/sim/support/model_comparison.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using reference::Coverage;

constexpr size_t kRulesCounted = 32;  // By ReferenceTown::Count.

testing::AssertionResult Agree(const CommandSequence& sequence) {
  Town town(sequence.world, sequence.start);
  Coverage coverage;
  return AgreesWithModel(sequence, town, coverage);
}

TEST(Model, AgreesWithTheSimulationAfterEveryCommand) {
  for (uint64_t seed = 0; seed < 600; ++seed) {
    ASSERT_TRUE(Agree(RandomSequence(seed, 1ms))) << "seed " << seed;
  }
}

TEST(Model, AgreesWithTheSimulationInEveryMillisecond) {
  for (uint64_t seed = 1000; seed < 1200; ++seed) {
    ASSERT_TRUE(Agree(InSlowMotion(RandomSequence(seed, 1ms)))) << "seed " << seed;
  }
}

// Only here is a walk between markers longer than the minute that one within a marker takes.
TEST(Model, AgreesWithTheSimulationWhereWalksTakeMinutes) {
  for (uint64_t seed = 2000; seed < 2008; ++seed) {
    ASSERT_TRUE(Agree(RandomSequence(seed, 250ms))) << "seed " << seed;
  }
}

// The model looks at the simulation as each millisecond passes, so whole steps are compared with
// that.
TEST(Model, AgreesWithTheSimulationOfALivelyTownWhateverTheSteps) {
  Coverage coverage;
  for (uint64_t seed = 3000; seed < 3150; ++seed) {
    const CommandSequence sequence = RandomLivelySequence(seed);
    Town slow(sequence.world, sequence.start);
    const testing::AssertionResult agree = AgreesWithModel(InSlowMotion(sequence), slow, coverage);
    EXPECT_TRUE(agree) << "seed " << seed;
    if (!agree) continue;
    Town fast(sequence.world, sequence.start);
    for (const Command& command : sequence.commands) Apply(command, fast);
    EXPECT_TRUE(fast.activity_log() == slow.activity_log()) << "seed " << seed;
  }
  EXPECT_EQ(coverage.size(), kRulesCounted)
      << "a rule never applied: " << testing::PrintToString(coverage);
  for (const auto& [rule, count] : coverage) EXPECT_GE(count, 5) << rule;
}

}  // namespace
}  // namespace belfry::sim
