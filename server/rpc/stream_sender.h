#pragma once

#include <functional>
#include <vector>

#include "api/dispatch/dispatcher.h"
#include "rpc/completion_queue.h"

namespace belfry::rpc {

// Makes the streams' writes on the thread of a completion queue, in batches, since each costs a
// system call and more than composing its message did. Not thread-safe: the shard's loop owns it.
class StreamSender {
 public:
  StreamSender(api::Dispatcher& dispatcher, CompletionQueue& queue)
      : dispatcher_(dispatcher), queue_(queue) {}

  void Send(std::function<void()> write);

 private:
  api::Dispatcher& dispatcher_;
  CompletionQueue& queue_;
  std::vector<std::function<void()>> writes_;
};

}  // namespace belfry::rpc
