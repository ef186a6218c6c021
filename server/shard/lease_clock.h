#pragma once

#include <algorithm>
#include <chrono>

#include "shard/options.h"

namespace belfry::shard {

// The time that leases run on: real time, less the shard's own stalls. A holder cannot renew while
// the shard is busy with a jump or a reload, or is not running at all, and is not to pay for that.
// It must be read on every tick, since a longer silence is taken for a stall.
class LeaseClock {
 public:
  explicit LeaseClock(const RealClocks& clocks) : clocks_(clocks), read_at_(clocks.monotonic()) {}

  sim::RealTime Now() {
    const sim::RealTime real = clocks_.monotonic();
    now_ += std::min<sim::RealDuration>(real - read_at_, kLongestStep);
    read_at_ = real;
    return now_;
  }

 private:
  static constexpr auto kLongestStep = 2 * kFlushPeriod;

  const RealClocks& clocks_;
  sim::RealTime read_at_;
  sim::RealTime now_;
};

}  // namespace belfry::shard
