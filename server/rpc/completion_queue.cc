#include "rpc/completion_queue.h"

namespace belfry::rpc {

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

void CompletionQueue::Stop() {
  if (threads_.empty()) return;
  while (const int left = holds_) holds_.wait(left);
  queue_->Shutdown();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

}  // namespace belfry::rpc
