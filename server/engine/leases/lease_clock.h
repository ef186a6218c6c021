#pragma once

#include <algorithm>
#include <chrono>

#include "engine/options.h"

namespace belfry::engine {

// The clock for leases: monotonic real time, in which a stall of the shard itself counts as at most
// 100 ms. A holder cannot renew during a jump, a reload or a suspension of the process, and must
// not lose its lease for that. Read it on every tick: a longer gap counts as a stall.
class LeaseClock {
 public:
  explicit LeaseClock(const RealClocks& clocks) : clocks_(clocks), read_at_(clocks.monotonic()) {}

  base::RealTime Now() {
    const base::RealTime real = clocks_.monotonic();
    now_ += std::min<base::RealDuration>(real - read_at_, kLongestStep);
    read_at_ = real;
    return now_;
  }

 private:
  static constexpr auto kLongestStep = 2 * kFlushPeriod;

  const RealClocks& clocks_;
  base::RealTime read_at_;
  base::RealTime now_;
};

}  // namespace belfry::engine
