#pragma once

#include <absl/status/status.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "api/dispatch/dispatcher.h"
#include "belfry/v1/directory.pb.h"
#include "content/model/world.h"
#include "engine/options.h"

namespace belfry::api {

// Runs a shard: it owns the Shard, its three threads and its tick, and the Dispatcher through which
// transports call it. It needs no transport itself.
class ShardRunner {
 public:
  // The dispatcher takes calls from now on. They wait until Start has returned.
  explicit ShardRunner(Policy policy);
  ~ShardRunner();

  // Opens the database, joins the world's other shards, and starts the threads. If it fails, the
  // threads still run, and refuse every call. `self` says where clients reach this shard.
  absl::Status Start(const std::shared_ptr<const content::World>& world, engine::Options options,
                     const v1::ShardInfo& self);

  Dispatcher& dispatcher() { return dispatcher_; }

  // Has the shard reload its content and log the outcome, with `cause` in the audit log. It returns
  // at once, on any thread.
  void Reload(const std::string& cause);

  // Refuses all later calls, ends the streams, saves, and leaves the cluster. Returns the outcome
  // of the save. The threads run on until this object is destroyed, so that transports can finish.
  absl::Status Stop();

 private:
  using Clock = std::chrono::steady_clock;

  ops::Telemetry& telemetry() const { return *dispatcher_.policy().telemetry; }
  void Tick();
  void Review();

  base::Loop loop_;
  base::Loop disk_;
  base::Loop reader_;
  Dispatcher dispatcher_;
  std::shared_ptr<engine::ClusterState> cluster_;
  std::unique_ptr<Shard> shard_;  // Null unless it has started.
  bool stopped_ = false;

  std::optional<Clock::time_point> ticked_at_;
  Clock::time_point review_due_;
};

}  // namespace belfry::api
