#pragma once

#include <absl/functional/function_ref.h>

#include <deque>
#include <functional>
#include <memory>
#include <type_traits>

#include "base/fiber.h"
#include "engine/options.h"

namespace belfry::engine {

// Runs the tasks during which the world's time stands still: commits, and operations that take
// long. They run one at a time and in order, on the shard's loop. Each runs in a fiber, so it can
// wait, or pause for other calls, in the middle of plain code.
// Not thread-safe: the shard's loop owns it.
class ExclusiveTasks {
 public:
  using Task = std::function<void()>;

  // `after_each` is called when a task is over, with the clock free.
  ExclusiveTasks(base::Loop& loop, const Options& options, std::function<void()> after_each)
      : loop_(loop), options_(options), after_each_(std::move(after_each)) {}

  bool busy() const { return busy_; }

  // If none is under way, the task begins before this returns.
  void Post(Task task) { Enqueue({std::move(task), /*is_exclusive=*/true}); }

  // The same for a callback that needs the clock to be free. It must not wait or pause.
  void Between(Task callback) { Enqueue({std::move(callback), /*is_exclusive=*/false}); }

  // For before the loop has started: tasks do not pause.
  void set_may_pause(bool may_pause) { may_pause_ = may_pause; }

  // The rest is for a task.

  // Lets the loop do other work, if the task has had its time slice. It costs little otherwise.
  void Pause();

  // Calls `start` with a callback, and waits until something on the shard's loop calls that.
  void Await(absl::FunctionRef<void(std::function<void()> resume)> start);

  // Runs `work` on another loop, and waits for its result.
  template <typename Work>
  auto RunOn(base::Loop& other, const Work& work) {
    std::unique_ptr<std::invoke_result_t<Work>> result;
    Await([&](std::function<void()> resume) {
      other.Post([&, resume = std::move(resume)] {
        result = std::make_unique<std::invoke_result_t<Work>>(work());
        loop_.Post(resume);
      });
    });
    return std::move(*result);
  }

 private:
  struct Item {
    Task task;
    bool is_exclusive;
  };

  void Enqueue(Item item);
  void Resume();
  void RunQueue();

  base::Loop& loop_;
  const Options& options_;
  std::function<void()> after_each_;
  std::deque<Item> queue_;
  bool running_ = false;  // The fiber has work.
  bool busy_ = false;
  bool may_pause_ = true;
  int pauses_skipped_ = 0;
  base::RealTime slice_end_;
  base::Fiber fiber_{[this] { RunQueue(); }};
};

}  // namespace belfry::engine
