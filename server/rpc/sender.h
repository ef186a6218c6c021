#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "shard/loop.h"

namespace grpc {
class ServerBuilder;
class ServerCompletionQueue;
}  // namespace grpc

namespace belfry::rpc {

// Makes the streams' writes on a thread of its own, since each costs a system call and more than
// composing it did. Writes go there, and word of their end comes back, in batches: waking a thread
// for each, as gRPC's callbacks do, costs half as much again.
class Sender {
 public:
  using Task = std::function<void()>;

  // What each tag in the queue points to. It is called on the sender's thread.
  using Reaction = std::function<void(bool ok)>;

  explicit Sender(shard::Loop& shard_loop);
  ~Sender();

  // Before the server is built, and after it has been shut down. Streams outlast their connections,
  // so Stop waits for the last of them, which needs the shard's loop to be running.
  void Start(grpc::ServerBuilder& builder);
  void Stop();

  // From any thread, as a stream is made and as it is deleted.
  void AddStream() { ++streams_; }
  void RemoveStream();

  grpc::ServerCompletionQueue* queue() { return queue_.get(); }

  // On the shard's loop.
  void Send(Task write);

  // From any thread: has the shard's loop run `task`, at once if it is `urgent`, and otherwise by
  // the next Collect.
  void Report(Task task, bool urgent);

  // On the shard's loop, on every tick.
  void Collect();

 private:
  shard::Loop& shard_loop_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::thread thread_;
  std::atomic<int> streams_ = 0;
  std::vector<Task> writes_;
  std::mutex mutex_;
  std::vector<Task> reports_;
};

}  // namespace belfry::rpc
