#include "access/rate_limiter.h"

#include <gtest/gtest.h>

namespace belfry::access {
namespace {

using namespace std::chrono_literals;

constexpr RateLimiter::Clock::time_point kStart{1h};

TEST(RateLimiter, GiveTwoSecondsWorthAtOnceAndThenTheRate) {
  RateLimiter limiter(10);
  for (int i = 0; i < 20; ++i) ASSERT_EQ(limiter.TrySpend("ann", 1, kStart), 0ms) << i;
  EXPECT_EQ(limiter.TrySpend("ann", 1, kStart), 100ms);
  EXPECT_EQ(limiter.TrySpend("ann", 1, kStart + 60ms), 40ms);
  EXPECT_EQ(limiter.TrySpend("ann", 1, kStart + 100ms), 0ms);
  EXPECT_EQ(limiter.TrySpend("bob", 1, kStart), 0ms);
}

TEST(RateLimiter, LetADearCallThroughAndHaveItPaidOffAfterwards) {
  RateLimiter limiter(10);
  EXPECT_EQ(limiter.TrySpend("ann", 50, kStart), 0ms);
  limiter.Spend("ann", 10, kStart);
  EXPECT_EQ(limiter.TrySpend("ann", 1, kStart), 4100ms);
}

TEST(RateLimiter, ForgetPlayersWhoOweNothingAndNoOthers) {
  RateLimiter limiter(10);
  limiter.Spend("debtor", 1e6, kStart);
  for (int i = 0; i < 50'000; ++i) limiter.Spend(std::to_string(i), 1, kStart + i * 1s);
  EXPECT_LT(limiter.size(), 2000);
  EXPECT_GT(limiter.TrySpend("debtor", 1, kStart + 50'000s), 0ms);
}

}  // namespace
}  // namespace belfry::access
