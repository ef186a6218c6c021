#pragma once

#include <chrono>

#include "app/signals.h"
#include "belfry/result.h"

namespace belfry::cli {

// How often a command that waits or streams polls for results and signals.
inline constexpr std::chrono::milliseconds kPollPeriod{20};

// Blocks for the result, or returns an error if a signal comes first.
template <typename Value>
Result<Value> Await(app::StopRequest& stop, const Pending<Value>& pending) {
  while (!pending.WaitFor(kPollPeriod)) {
    if (stop.WaitForSignal({})) return Error{.message = "interrupted before the shard answered"};
  }
  return pending.Wait();
}

}  // namespace belfry::cli
