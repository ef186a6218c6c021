#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace belfry::api {

class Dispatcher;

// Hands the streams' writes to a transport's own thread, in batches, since each costs a system call
// and more than composing its message did. Not thread-safe: the shard's loop owns it.
class StreamSender {
 public:
  using Task = std::function<void()>;

  // `post` has a task run on that thread.
  StreamSender(Dispatcher& dispatcher, std::function<void(Task)> post)
      : dispatcher_(dispatcher), post_(std::move(post)) {}

  void Send(Task write);

 private:
  Dispatcher& dispatcher_;
  std::function<void(Task)> post_;
  std::vector<Task> writes_;
};

}  // namespace belfry::api
