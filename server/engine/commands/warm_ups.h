#pragma once

#include <functional>

#include "sim/warm_up.h"

namespace belfry::engine {

// What fills the caches that a command will need, with other calls answered in between. Each
// function is called once, when its turn has come, and either may be empty.
struct WarmUps {
  std::function<sim::WarmUp()> while_clock_runs;
  std::function<sim::WarmUp()> while_clock_is_held;  // Only for a commit to the shard's database.
};

}  // namespace belfry::engine
