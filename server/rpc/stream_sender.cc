#include "rpc/stream_sender.h"

#include <grpcpp/alarm.h>

#include <utility>

namespace belfry::rpc {
namespace {

// Writes on their way through the queue. It deletes itself.
struct WriteBatch {
  std::vector<std::function<void()>> writes;
  grpc::Alarm alarm;
  CompletionQueue::Reaction on_arrival = [this](bool /*ok*/) {
    for (const auto& write : writes) write();
    delete this;
  };
};

}  // namespace

// The batch is whatever the loop has written by the time that it gets to the task posted here.
void StreamSender::Send(std::function<void()> write) {
  writes_.push_back(std::move(write));
  if (writes_.size() > 1) return;
  dispatcher_.loop().Post([this] {
    auto* batch = new WriteBatch{std::exchange(writes_, {})};
    batch->alarm.Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &batch->on_arrival);
    dispatcher_.finished_writes().RunAll();
  });
}

}  // namespace belfry::rpc
