#include "rpc/completion_queue.h"

#include <grpcpp/alarm.h>

#include <utility>

namespace belfry::rpc {
namespace {

// A task on its way through the queue. It deletes itself.
struct PostedTask {
  std::function<void()> task;
  grpc::Alarm alarm;
  CompletionQueue::Reaction on_arrival = [this](bool /*ok*/) {
    task();
    delete this;
  };
};

}  // namespace

void CompletionQueue::Start(grpc::ServerBuilder& builder, int threads, bool polls) {
  queue_ = builder.AddCompletionQueue(polls);
  const auto run = [this] {
    void* tag = nullptr;
    for (bool ok = false; queue_->Next(&tag, &ok);) {
      const Reaction reaction = *static_cast<Reaction*>(tag);  // A copy: it may delete its owner.
      reaction(ok);
    }
  };
  for (int i = 0; i < threads; ++i) threads_.emplace_back(run);
}

void CompletionQueue::Post(std::function<void()> task) {
  auto* posted = new PostedTask{std::move(task)};
  posted->alarm.Set(get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &posted->on_arrival);
}

void CompletionQueue::Stop() {
  if (threads_.empty()) return;
  while (const int left = holds_) holds_.wait(left);
  queue_->Shutdown();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

}  // namespace belfry::rpc
