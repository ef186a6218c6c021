#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "engine/cluster/cluster_state.h"
#include "etcd/client.h"

namespace belfry::etcd {

// Reads and writes one world's keys in etcd: the clock, the flags, the shard directory and the
// idempotency records. Each method is one transaction, or a few. Not thread-safe.
class Records {
 public:
  using State = engine::ClusterState::State;

  struct Entry {
    stored::v1::Listing listing;
    int64_t lease = 0;
    int64_t revision = 0;
  };
  struct Snapshot {
    State state;
    std::vector<Entry> directory;
    int64_t revision = 0;  // etcd's store-wide revision.
  };
  struct CommitResult {
    engine::ClusterState::ProposalResult result;
    State state;
  };

  // `world_prefix` ends in a slash.
  Records(Client& client, std::string world_prefix)
      : client_(client), world_prefix_(std::move(world_prefix)) {}

  pb::RangeRequest StateKeys() const { return PrefixRange(world_prefix_ + "state/"); }

  // If etcd lacks the clock or the flags, as in a new world, they are first seeded from `offer`.
  absl::StatusOr<Snapshot> Read(const State& offer);
  absl::StatusOr<State> ReadState();

  // Commits if the clock still has the proposal's revision (compare-and-swap) and the request id is
  // new. A clock change's request is recorded under `request_lease`, to deduplicate retries.
  absl::StatusOr<CommitResult> Commit(const engine::ClusterState::Proposal& proposal,
                                      int64_t request_lease);

  // Compare-and-swap: writes `listing` if its zone's entry has `revision`, where 0 means absent.
  // Otherwise returns the entry that is there.
  absl::StatusOr<std::optional<Entry>> PutListing(const stored::v1::Listing& listing, int64_t lease,
                                                  int64_t revision);

 private:
  std::string ClockKey() const { return world_prefix_ + "state/clock"; }
  std::string FlagsKey() const { return world_prefix_ + "state/flags"; }

  absl::StatusOr<State> StateIn(const pb::ResponseOp& response) const;

  Client& client_;
  std::string world_prefix_;
};

}  // namespace belfry::etcd
