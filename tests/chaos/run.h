#pragma once

#include <cstdint>
#include <iosfwd>

#include "chaos/checks/history.h"

namespace belfry::chaos {

// Runs a shard and its clients through the seed's faults, and logs each round to `progress`.
// The seed decides the faults and each client's random choices, but not the timing of threads. It
// runs no checks, though it stops early where waiting for more would be of no use.
History Run(uint64_t seed, int rounds, std::ostream& progress);

}  // namespace belfry::chaos
