#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "chaos/checks/history.h"

namespace belfry::chaos {

inline constexpr std::chrono::milliseconds kLease{500};

// How long a client waits for one try. Long stalls and lost replies may outlast it.
inline constexpr std::chrono::milliseconds kTimeout{1000};
inline constexpr std::chrono::milliseconds kRetryPause{20};

struct Round {
  Fault::Kind fault = Fault::Kind::kKill;
  std::chrono::milliseconds delay{};   // From when the clients are all at work.
  std::chrono::milliseconds length{};  // Of the fault, or of the time until the restart.
  bool clock_runs = false;             // Otherwise only changes move it, and its sum is exact.
  bool plays_on = false;  // After the fault. Otherwise little happens that could hide a stale view.

  bool operator==(const Round&) const = default;
};

// Each kind of fault comes once, in a random order, before any comes again.
std::vector<Round> Schedule(uint64_t seed, int rounds);

}  // namespace belfry::chaos
