#pragma once

#include <chrono>
#include <csignal>
#include <optional>
#include <utility>

#include "belfry/result.h"

namespace belfry::cli {

// How often a command that runs until it is stopped looks for news.
inline constexpr std::chrono::milliseconds kFrame{20};

// Turns Ctrl-C and SIGTERM into a request to stop, as is the end of a time limit. Make it before
// any thread is started, since threads inherit which signals are held back.
class StopRequest {
 public:
  StopRequest();

  // Keeps SIGHUP from ending the program: it only cuts a wait short, and TakeHangup tells of it.
  // This too must come before any thread.
  void CatchHangups();
  bool TakeHangup() { return std::exchange(hung_up_, false); }

  // Sets the time limit, counted from now, if there is one.
  void ComeAfter(std::optional<double> seconds);

  // Returns whether it came within `time`.
  bool WaitFor(std::chrono::milliseconds time);

  // The result, or an error if a signal comes first.
  template <typename Value>
  Result<Value> Await(const Pending<Value>& pending) {
    while (!pending.WaitFor(kFrame)) {
      if (WaitForSignal({})) return Error{.message = "interrupted before the shard answered"};
    }
    return pending.Wait();
  }

 private:
  bool WaitForSignal(std::chrono::milliseconds time);

  sigset_t signals_{};
  bool hung_up_ = false;
  std::chrono::steady_clock::time_point limit_ = std::chrono::steady_clock::time_point::max();
};

}  // namespace belfry::cli
