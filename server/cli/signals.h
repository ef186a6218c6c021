#pragma once

#include <chrono>
#include <csignal>
#include <optional>

#include "belfry/result.h"

namespace belfry::cli {

// Turns Ctrl-C and SIGTERM into a request to stop, as is the end of a time limit. Make it before
// any thread is started, since threads inherit which signals are held back.
class StopRequest {
 public:
  StopRequest();

  // Sets the time limit, counted from now, if there is one.
  void ComeAfter(std::optional<double> seconds);

  // Returns whether it came within `time`.
  bool WaitFor(std::chrono::milliseconds time);

  // The result, or an error if a signal comes first.
  template <typename Value>
  Result<Value> Await(const Pending<Value>& pending) {
    while (!pending.WaitFor(std::chrono::milliseconds(20))) {
      if (WaitForSignal({})) return Error{.message = "interrupted before the shard answered"};
    }
    return pending.Wait();
  }

 private:
  bool WaitForSignal(std::chrono::milliseconds time);

  sigset_t signals_{};
  std::chrono::steady_clock::time_point limit_ = std::chrono::steady_clock::time_point::max();
};

}  // namespace belfry::cli
