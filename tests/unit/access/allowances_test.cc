#include "access/allowances.h"

#include <gtest/gtest.h>

namespace belfry::access {
namespace {

using namespace std::chrono_literals;

constexpr Allowances::Clock::time_point kStart{1h};

TEST(Allowances, GiveTwoSecondsWorthAtOnceAndThenTheRate) {
  Allowances allowances(10);
  for (int i = 0; i < 20; ++i) ASSERT_EQ(allowances.TrySpend("ann", 1, kStart), 0ms) << i;
  EXPECT_EQ(allowances.TrySpend("ann", 1, kStart), 100ms);
  EXPECT_EQ(allowances.TrySpend("ann", 1, kStart + 60ms), 40ms);
  EXPECT_EQ(allowances.TrySpend("ann", 1, kStart + 100ms), 0ms);
  EXPECT_EQ(allowances.TrySpend("bob", 1, kStart), 0ms);
}

TEST(Allowances, LetADearCallThroughAndHaveItPaidOffAfterwards) {
  Allowances allowances(10);
  EXPECT_EQ(allowances.TrySpend("ann", 50, kStart), 0ms);
  allowances.Spend("ann", 10, kStart);
  EXPECT_EQ(allowances.TrySpend("ann", 1, kStart), 4100ms);
}

TEST(Allowances, ForgetPlayersWhoOweNothingAndNoOthers) {
  Allowances allowances(10);
  allowances.Spend("debtor", 1e6, kStart);
  for (int i = 0; i < 50'000; ++i) allowances.Spend(std::to_string(i), 1, kStart + i * 1s);
  EXPECT_LT(allowances.size(), 2000);
  EXPECT_GT(allowances.TrySpend("debtor", 1, kStart + 50'000s), 0ms);
}

}  // namespace
}  // namespace belfry::access
