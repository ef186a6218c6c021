#pragma once

#include <deque>
#include <functional>
#include <string>
#include <unordered_map>
#include <utility>

namespace belfry {

// Serialises asynchronous calls: those with the same key run one at a time, in order.
class CallSequencer {
 public:
  // Runs `call` once those before it are done. It must lead to exactly one Done.
  void Enqueue(const std::string& key, std::function<void()> call) {
    const auto [queue, is_first] = waiting_.try_emplace(key);
    if (is_first) return call();
    queue->second.push_back(std::move(call));
  }

  void Done(const std::string& key) {
    std::deque<std::function<void()>>& queue = waiting_.at(key);
    if (queue.empty()) {
      waiting_.erase(key);
      return;
    }
    const std::function<void()> next = std::move(queue.front());
    queue.pop_front();
    next();
  }

 private:
  std::unordered_map<std::string, std::deque<std::function<void()>>> waiting_;
};

}  // namespace belfry
