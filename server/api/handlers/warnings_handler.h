#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "belfry/v1/explanation.pb.h"
#include "codec/errors.h"
#include "engine/options.h"
#include "sim/simulation.h"

namespace belfry::api {

// Handles ListWarnings. It checks the running content lazily on the reader's loop, and caches the
// warnings until a reload.
// Not thread-safe: the shard's loop owns it.
class WarningsHandler {
 public:
  WarningsHandler(const sim::Simulation& simulation, engine::Loops loops)
      : simulation_(simulation), loops_(loops) {}

  void List(const v1::ListWarningsRequest& request, std::function<bool()> is_cancelled,
            codec::Reply<v1::ListWarningsResponse> reply);

  // Preempts the running check, which restarts behind the other work queued on the reader's loop.
  void Preempt() { stop_.request_stop(); }

  // Ends the calls whose callers have left, and stops the check if they were the last.
  void DropCancelled();

  void RefuseWaiting(const absl::Status& why);

 private:
  struct Job {
    v1::ListWarningsRequest request;
    std::function<bool()> is_cancelled;
    codec::Reply<v1::ListWarningsResponse> reply;
  };

  void Serve();
  absl::StatusOr<v1::ListWarningsResponse> PageOf(const v1::ListWarningsRequest& request) const;

  const sim::Simulation& simulation_;
  engine::Loops loops_;
  std::vector<Job> waiting_;
  bool busy_ = false;
  std::stop_source stop_;
  std::weak_ptr<const sim::World> checked_world_;
  std::vector<v1::Warning> warnings_;
};

}  // namespace belfry::api
