#pragma once

#include <functional>
#include <mutex>
#include <utility>
#include <vector>

namespace belfry::api {

// Tasks for the shard's loop that can wait for its next tick. Waking the loop for each finished
// write would cost half as much again as the write. Thread-safe.
class TaskBatch {
 public:
  void Add(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
  }

  // On the shard's loop.
  void RunAll() {
    std::unique_lock lock(mutex_);
    const std::vector<std::function<void()>> tasks = std::exchange(tasks_, {});
    lock.unlock();
    for (const auto& task : tasks) task();
  }

 private:
  std::mutex mutex_;
  std::vector<std::function<void()>> tasks_;
};

}  // namespace belfry::api
