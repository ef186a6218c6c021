#include "rpc/sender.h"

#include <grpcpp/alarm.h>
#include <grpcpp/server_builder.h>

#include <utility>

namespace belfry::rpc {
namespace {

// Writes on their way through the queue. It deletes itself.
struct Batch {
  std::vector<Sender::Task> writes;
  grpc::Alarm alarm;
  Sender::Reaction on_arrival = [this](bool /*ok*/) {
    for (const Sender::Task& write : writes) write();
    delete this;
  };
};

}  // namespace

Sender::Sender(shard::Loop& shard_loop) : shard_loop_(shard_loop) {}

Sender::~Sender() { Stop(); }

void Sender::Start(grpc::ServerBuilder& builder) {
  queue_ = builder.AddCompletionQueue(/*is_frequently_polled=*/false);
  thread_ = std::thread([this] {
    void* tag = nullptr;
    for (bool ok = false; queue_->Next(&tag, &ok);) {
      const Reaction reaction = *static_cast<Reaction*>(tag);  // A copy, which outlasts its owner.
      reaction(ok);
    }
  });
}

void Sender::Stop() {
  if (!thread_.joinable()) return;
  while (const int left = streams_) streams_.wait(left);
  queue_->Shutdown();
  thread_.join();
}

void Sender::RemoveStream() {
  if (--streams_ == 0) streams_.notify_all();
}

// The batch is whatever the loop has written by the time that it gets to the task posted here.
void Sender::Send(Task write) {
  writes_.push_back(std::move(write));
  if (writes_.size() > 1) return;
  shard_loop_.Post([this] {
    auto* batch = new Batch{std::exchange(writes_, {})};
    batch->alarm.Set(queue(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &batch->on_arrival);
    Collect();
  });
}

void Sender::Report(Task task, bool urgent) {
  if (urgent) return shard_loop_.Post(std::move(task));
  const std::scoped_lock lock(mutex_);
  reports_.push_back(std::move(task));
}

void Sender::Collect() {
  std::unique_lock lock(mutex_);
  const std::vector<Task> reports = std::exchange(reports_, {});
  lock.unlock();
  for (const Task& task : reports) task();
}

}  // namespace belfry::rpc
