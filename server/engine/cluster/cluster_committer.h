#pragma once

#include <absl/functional/function_ref.h>

#include <functional>

#include "base/loop.h"
#include "engine/cluster/cluster_state.h"
#include "engine/commands/local_committer.h"

namespace belfry::engine {

// Commits a change of the shared clock or flags to etcd, by compare-and-swap. It applies nothing:
// the change comes back as a ClusterState::Update, on this shard as on the others. Not thread-safe:
// the shard's loop owns it.
class ClusterCommitter : public Committer {
 public:
  using Proposal = ClusterState::Proposal;
  using Outcome = absl::StatusOr<ClusterState::ProposalResult>;

  ClusterCommitter(ClusterState& cluster, LocalCommitter& local, base::Loop& loop)
      : cluster_(cluster), local_(local), loop_(loop) {}

  void Commit(Attempt attempt,
              absl::FunctionRef<absl::StatusOr<Proposal>(std::string& response)> prepare);
  absl::Status Availability() const override;
  absl::Status QueueFull() const override;

  // A change that is no request's. `done` is called once the update that came with the outcome has
  // been applied.
  void Propose(Proposal proposal, std::function<void(const Outcome&)> done);

  // Why etcd cannot be reached, if it cannot.
  const absl::Status& connection() const { return connection_; }
  void set_connection(const absl::Status& connection) { connection_ = connection; }

 private:
  ClusterState& cluster_;
  LocalCommitter& local_;
  base::Loop& loop_;
  absl::Status connection_;
};

}  // namespace belfry::engine
