#pragma once

#include <functional>
#include <memory>

namespace belfry::base {

// A stackful coroutine: a function that can stop at any depth of calls and go on later, on the
// thread that resumes it. It wraps Boost.Context. Destroying one that is suspended unwinds its
// stack.
class Fiber {
 public:
  // It does not start until Resume.
  explicit Fiber(std::function<void()> function);
  ~Fiber();

  // Runs the function until it returns or calls Suspend. It must not have returned yet.
  void Resume();

  // From within the function: returns from Resume.
  void Suspend();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace belfry::base
