#include "access/allowances.h"

#include <algorithm>

namespace belfry::access {
namespace {

constexpr std::chrono::seconds kBurst{2};
constexpr size_t kFewPlayers = 1024;

}  // namespace

Allowances::Clock::duration Allowances::TrySpend(const std::string& player, double calls,
                                                 Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  Clock::time_point& paid_off = PaidOff(player, now);
  const Clock::duration wait = paid_off + round<Clock::duration>(per_call_) - kBurst - now;
  if (wait > Clock::duration::zero()) return wait;
  paid_off += round<Clock::duration>(calls * per_call_);
  return Clock::duration::zero();
}

void Allowances::Spend(const std::string& player, double calls, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  PaidOff(player, now) += round<Clock::duration>(calls * per_call_);
}

size_t Allowances::size() const {
  const std::scoped_lock lock(mutex_);
  return paid_off_.size();
}

// One who owes nothing is as good as unknown, and so is forgotten.
Allowances::Clock::time_point& Allowances::PaidOff(const std::string& player,
                                                   Clock::time_point now) {
  if (paid_off_.size() >= prune_at_) {
    absl::erase_if(paid_off_, [&](const auto& entry) { return entry.second <= now; });
    prune_at_ = std::max(kFewPlayers, 2 * paid_off_.size());
  }
  Clock::time_point& paid_off = paid_off_[player];
  return paid_off = std::max(paid_off, now);
}

}  // namespace belfry::access
