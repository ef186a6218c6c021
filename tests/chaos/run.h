#pragma once

#include <cstdint>
#include <iosfwd>

#include "chaos/history.h"

namespace belfry::chaos {

// Runs a shard and its clients through the seed's faults, and says in `progress` which it is at.
// The seed decides the faults and each client's dice, but not the timing of threads. It judges
// nothing, though it stops early where waiting for more would be of no use.
History Run(uint64_t seed, int rounds, std::ostream& progress);

}  // namespace belfry::chaos
