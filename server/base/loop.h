#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace belfry::base {

// An event loop: tasks run in order, on one thread. It wraps Asio, whose headers are slow to
// compile.
class Loop {
 public:
  Loop();
  ~Loop();

  // From any thread.
  void Post(std::function<void()> task);

  // Runs `task` once a period. After a stall it runs once, not once for each period missed.
  // At most one task, given before Start.
  void Every(std::chrono::milliseconds period, std::function<void()> task);

  // Starts the thread. Its name, of up to 15 characters, shows in `top` and in profiles.
  void Start(const char* thread_name);

  // Finishes what has been posted, and ends the thread.
  void Stop();

  // For a loop that is never started: does what has been posted, and says whether there was any.
  bool RunPosted();
  bool RunOnePosted();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace belfry::base
