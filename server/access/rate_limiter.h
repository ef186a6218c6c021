#pragma once

#include <absl/container/flat_hash_map.h>

#include <chrono>
#include <mutex>
#include <string>

namespace belfry::access {

// A per-player rate limit, with a burst of two seconds' worth. Uses GCRA, a token bucket that
// stores only the time at which it is full again (the theoretical arrival time). Thread-safe.
class RateLimiter {
 public:
  using Clock = std::chrono::steady_clock;

  explicit RateLimiter(double calls_per_second) : per_call_(1 / calls_per_second) {}

  double calls_per_second() const { return 1 / per_call_.count(); }

  // Takes `calls` tokens and returns zero, or takes none and returns how long to wait. One
  // available token is enough: the bucket may go into debt, so that a call can cost more than the
  // burst.
  Clock::duration TrySpend(const std::string& player, double calls, Clock::time_point now);

  // Takes tokens unconditionally, for a cost that is known only after the call.
  void Spend(const std::string& player, double calls, Clock::time_point now);

  // The number of players tracked.
  size_t size() const;

 private:
  Clock::time_point& FullAt(const std::string& player, Clock::time_point now);

  const std::chrono::duration<double> per_call_;
  mutable std::mutex mutex_;
  absl::flat_hash_map<std::string, Clock::time_point> full_at_;
  size_t prune_at_ = 0;
};

}  // namespace belfry::access
