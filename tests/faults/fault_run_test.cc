#include "faults/fault_run.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

namespace belfry::faults {
namespace {

// `./dev faults FIRST LAST` gives others than the usual.
std::pair<uint32_t, uint32_t> Seeds() {
  const char* given = std::getenv("BELFRY_FAULT_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  const std::pair<std::string, std::string> words =
      absl::StrSplit(given != nullptr ? given : "1 200", ' ');
  std::pair<uint32_t, uint32_t> seeds;
  if (!absl::SimpleAtoi(words.first, &seeds.first) ||
      !absl::SimpleAtoi(words.second, &seeds.second) || seeds.first > seeds.second) {
    throw std::invalid_argument("the seeds must be two numbers, the lower first");
  }
  return seeds;
}

TEST(Faults, AtRandomLoseNothingThatWasAcknowledged) {
  const auto [first, last] = Seeds();
  std::map<std::string, int64_t> totals;
  for (uint64_t seed = first; seed <= last; ++seed) {
    SCOPED_TRACE(absl::StrCat("to see it again: ./dev faults ", seed));
    const RunResult result = RunWithFaults({.seed = static_cast<uint32_t>(seed)});
    ASSERT_EQ(result.violation, "") << result.trace;
    ASSERT_FALSE(HasFailure()) << result.trace;
    for (const auto& [what, count] : result.counts) totals[what] += count;
  }
  std::cout << "seeds " << first << " to " << last << " held\n";
  for (const auto& [what, count] : totals) std::cout << "  " << what << ": " << count << "\n";
}

RunConfig ShortRunWithABackupAndAStop() {
  for (uint32_t seed = 1; seed < 1000; ++seed) {
    const RunConfig config{.seed = seed, .moves = 40, .random_faults = false};
    RunResult result = RunWithFaults(config);
    if (result.counts["backups restored"] > 0 && result.counts["clean stops"] > 0) return config;
  }
  throw std::logic_error("no short trial has both");
}

class OneFault : public testing::TestWithParam<Fault> {};

TEST_P(OneFault, AtEachStepInTurnLosesNothingThatWasAcknowledged) {
  const RunConfig calm = ShortRunWithABackupAndAStop();
  const int64_t steps = RunWithFaults(calm).counts["disk steps"];
  ASSERT_GT(steps, 200);
  for (int64_t step = 0; step < steps; ++step) {
    RunConfig config = calm;
    config.fault = {GetParam(), step};
    const RunResult result = RunWithFaults(config);
    ASSERT_EQ(result.violation, "") << "at step " << step << " of\n" << result.trace;
  }
}

INSTANTIATE_TEST_SUITE_P(Faults, OneFault, testing::ValuesIn(kFaults), [](const auto& test) {
  return absl::StrReplaceAll(NameOf(test.param), {{" ", "_"}});
});

TEST(FaultRuns, MeetEveryFaultAndMakeEveryCheck) {
  std::map<std::string, int64_t> totals;
  for (uint32_t seed = 1; seed <= 10; ++seed) {
    for (const auto& [what, count] : RunWithFaults({.seed = seed}).counts) totals[what] += count;
  }
  for (const Fault fault : kFaults) EXPECT_GT(totals[NameOf(fault)], 0) << NameOf(fault);
  for (const char* what : {"backups restored", "changes acknowledged", "changes refused",
                           "clean stops", "gaps announced", "integrity checks"}) {
    EXPECT_GT(totals[what], 0) << what;
  }
}

TEST(FaultRuns, GoTheSameWayForTheSameSeed) {
  for (uint32_t seed = 1; seed <= 10; ++seed) {
    const RunResult result = RunWithFaults({.seed = seed});
    const RunResult again = RunWithFaults({.seed = seed});
    EXPECT_EQ(again.trace, result.trace);
    EXPECT_EQ(again.counts, result.counts);
    EXPECT_NE(RunWithFaults({.seed = seed + 1}).trace, result.trace);
  }
}

TEST(FaultRuns, FindOutADiskThatDoesNotSync) {
  for (uint32_t seed = 1; seed <= 10; ++seed)
    EXPECT_NE(RunWithFaults({.seed = seed, .disk_drops_syncs = true}).violation, "")
        << "seed " << seed;
}

}  // namespace
}  // namespace belfry::faults
