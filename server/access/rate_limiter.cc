#include "access/rate_limiter.h"

#include <algorithm>

namespace belfry::access {
namespace {

constexpr std::chrono::seconds kBurst{2};
constexpr size_t kMinPruneSize = 1024;

}  // namespace

RateLimiter::Clock::duration RateLimiter::TrySpend(const std::string& player, double calls,
                                                   Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  Clock::time_point& full_at = FullAt(player, now);
  const Clock::duration wait = full_at + round<Clock::duration>(per_call_) - kBurst - now;
  if (wait > Clock::duration::zero()) return wait;
  full_at += round<Clock::duration>(calls * per_call_);
  return Clock::duration::zero();
}

void RateLimiter::Spend(const std::string& player, double calls, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  FullAt(player, now) += round<Clock::duration>(calls * per_call_);
}

size_t RateLimiter::size() const {
  const std::scoped_lock lock(mutex_);
  return full_at_.size();
}

// A player whose bucket is full again is the same as a new one, so such entries are pruned.
RateLimiter::Clock::time_point& RateLimiter::FullAt(const std::string& player,
                                                    Clock::time_point now) {
  if (full_at_.size() >= prune_at_) {
    absl::erase_if(full_at_, [&](const auto& entry) { return entry.second <= now; });
    prune_at_ = std::max(kMinPruneSize, 2 * full_at_.size());
  }
  Clock::time_point& full_at = full_at_[player];
  return full_at = std::max(full_at, now);
}

}  // namespace belfry::access
