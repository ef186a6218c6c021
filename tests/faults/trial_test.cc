#include "faults/trial.h"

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
    const Verdict verdict = Judge({.seed = static_cast<uint32_t>(seed)});
    ASSERT_EQ(verdict.broken, "") << verdict.story;
    ASSERT_FALSE(HasFailure()) << verdict.story;
    for (const auto& [what, count] : verdict.counts) totals[what] += count;
  }
  std::cout << "seeds " << first << " to " << last << " held\n";
  for (const auto& [what, count] : totals) std::cout << "  " << what << ": " << count << "\n";
}

Trial ShortTrialWithABackupAndAStop() {
  for (uint32_t seed = 1; seed < 1000; ++seed) {
    const Trial trial{.seed = seed, .moves = 40, .random_faults = false};
    Verdict verdict = Judge(trial);
    if (verdict.counts["backups restored"] > 0 && verdict.counts["clean stops"] > 0) return trial;
  }
  throw std::logic_error("no short trial has both");
}

class OneFault : public testing::TestWithParam<Fault> {};

TEST_P(OneFault, AtEachStepInTurnLosesNothingThatWasAcknowledged) {
  const Trial calm = ShortTrialWithABackupAndAStop();
  const int64_t steps = Judge(calm).counts["disk steps"];
  ASSERT_GT(steps, 200);
  for (int64_t step = 0; step < steps; ++step) {
    Trial trial = calm;
    trial.fault = {GetParam(), step};
    const Verdict verdict = Judge(trial);
    ASSERT_EQ(verdict.broken, "") << "at step " << step << " of\n" << verdict.story;
  }
}

INSTANTIATE_TEST_SUITE_P(Faults, OneFault, testing::ValuesIn(kFaults), [](const auto& test) {
  return absl::StrReplaceAll(NameOf(test.param), {{" ", "_"}});
});

TEST(Trials, MeetEveryFaultAndMakeEveryCheck) {
  std::map<std::string, int64_t> totals;
  for (uint32_t seed = 1; seed <= 10; ++seed) {
    for (const auto& [what, count] : Judge({.seed = seed}).counts) totals[what] += count;
  }
  for (const Fault fault : kFaults) EXPECT_GT(totals[NameOf(fault)], 0) << NameOf(fault);
  for (const char* what : {"backups restored", "changes acknowledged", "changes refused",
                           "clean stops", "gaps announced", "integrity checks"}) {
    EXPECT_GT(totals[what], 0) << what;
  }
}

TEST(Trials, GoTheSameWayForTheSameSeed) {
  for (uint32_t seed = 1; seed <= 10; ++seed) {
    const Verdict verdict = Judge({.seed = seed});
    const Verdict again = Judge({.seed = seed});
    EXPECT_EQ(again.story, verdict.story);
    EXPECT_EQ(again.counts, verdict.counts);
    EXPECT_NE(Judge({.seed = seed + 1}).story, verdict.story);
  }
}

TEST(Trials, FindOutADiskThatDoesNotSync) {
  for (uint32_t seed = 1; seed <= 10; ++seed)
    EXPECT_NE(Judge({.seed = seed, .disk_lies = true}).broken, "") << "seed " << seed;
}

}  // namespace
}  // namespace belfry::faults
