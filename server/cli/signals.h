#pragma once

#include <chrono>
#include <csignal>
#include <optional>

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

 private:
  sigset_t signals_{};
  std::chrono::steady_clock::time_point limit_ = std::chrono::steady_clock::time_point::max();
};

}  // namespace belfry::cli
