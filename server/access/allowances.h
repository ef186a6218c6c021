#pragma once

#include <absl/container/flat_hash_map.h>

#include <chrono>
#include <mutex>
#include <string>

namespace belfry::access {

// How often each player may call: steadily at a rate, or two seconds' worth at once. Each has only
// the time by which what it has spent is paid off. Thread-safe.
class Allowances {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Allowances(double calls_per_second) : per_call_(1 / calls_per_second) {}

  double calls_per_second() const { return 1 / per_call_.count(); }

  // Spends so many calls and returns zero, or spends nothing and returns how long to wait. The
  // price may be more than is left, so that a dear call is possible at all.
  Clock::duration TrySpend(const std::string& player, double calls, Clock::time_point now);

  // For what turns out to be owed afterwards.
  void Spend(const std::string& player, double calls, Clock::time_point now);

  // How many players are remembered.
  size_t size() const;

 private:
  Clock::time_point& PaidOff(const std::string& player, Clock::time_point now);

  const std::chrono::duration<double> per_call_;
  mutable std::mutex mutex_;
  absl::flat_hash_map<std::string, Clock::time_point> paid_off_;
  size_t prune_at_ = 0;
};

}  // namespace belfry::access
