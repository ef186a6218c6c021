#include "engine/operations/exclusive_tasks.h"

#include <utility>

#include "sim/state/listeners.h"

namespace belfry::engine {
namespace {

constexpr int kSlicesPerStep = 10;

}  // namespace

void ExclusiveTasks::Pause() {
  if (!may_pause_ || ++pauses_skipped_ < sim::kPausesPerClockReading) return;
  pauses_skipped_ = 0;
  if (options_.clocks.monotonic() < slice_end_) return;
  Await([&](std::function<void()> resume) { loop_.Post(std::move(resume)); });
}

void ExclusiveTasks::Await(absl::FunctionRef<void(std::function<void()>)> start) {
  start([this] { Resume(); });
  fiber_.Suspend();
}

void ExclusiveTasks::Enqueue(Item item) {
  queue_.push_back(std::move(item));
  if (!std::exchange(running_, true)) Resume();
}

void ExclusiveTasks::Resume() {
  slice_end_ = options_.clocks.monotonic() + options_.longest_step / kSlicesPerStep;
  fiber_.Resume();
}

void ExclusiveTasks::RunQueue() {
  while (true) {
    while (!queue_.empty()) {
      const Item item = std::move(queue_.front());
      queue_.pop_front();
      busy_ = item.is_exclusive;
      item.task();
      if (std::exchange(busy_, false)) after_each_();
    }
    running_ = false;
    fiber_.Suspend();
  }
}

}  // namespace belfry::engine
