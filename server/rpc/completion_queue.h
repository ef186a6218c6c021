#pragma once

#include <grpcpp/completion_queue.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

namespace belfry::rpc {

// A gRPC completion queue, and the threads that run its events. That costs less than gRPC's
// callback API, which wakes another thread for each event.
class CompletionQueue {
 public:
  // What each tag in the queue points to.
  using Reaction = std::function<void(bool ok)>;

  // Keeps the queue open, for a call that may still start an operation on it.
  class Hold {
   public:
    explicit Hold(CompletionQueue& queue) : queue_(queue) { ++queue_.holds_; }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() {
      if (--queue_.holds_ == 0) queue_.holds_.notify_all();
    }

   private:
    CompletionQueue& queue_;
  };

  ~CompletionQueue() { Stop(); }

  // Before the server is built. A queue that `polls` also does the reading of the connections.
  void Start(grpc::ServerBuilder& builder, int threads, bool polls);

  // After the server has been shut down. It waits for the last Hold, which needs the shard's loop
  // to be running.
  void Stop();

  // Has the task run on one of its threads.
  void Post(std::function<void()> task);

  grpc::ServerCompletionQueue* get() { return queue_.get(); }

 private:
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::vector<std::thread> threads_;
  std::atomic<int> holds_ = 0;
};

}  // namespace belfry::rpc
