#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "etcd/client.h"
#include "shard/commons.h"

namespace belfry::etcd {

// The keys of one world. Each method is one transaction, or a few. Not thread-safe.
class Records {
 public:
  using State = shard::Commons::State;

  struct Entry {
    stored::v1::Listing listing;
    int64_t lease = 0;
    int64_t revision = 0;
  };
  struct Snapshot {
    State state;
    std::vector<Entry> directory;
    int64_t revision = 0;  // Of all etcd.
  };
  struct Outcome {
    shard::Commons::Verdict verdict;
    State state;
  };

  // `folder` ends in a slash.
  Records(Client& client, std::string folder) : client_(client), folder_(std::move(folder)) {}

  pb::RangeRequest StateKeys() const { return Under(folder_ + "state/"); }

  // If etcd lacks the clock or the flags, as in a new world, `offer` is put in first.
  absl::StatusOr<Snapshot> Read(const State& offer);
  absl::StatusOr<State> ReadState();

  // The request is kept for as long as `request_lease` lasts.
  absl::StatusOr<Outcome> Commit(const shard::Commons::Proposal& proposal, int64_t request_lease);

  // Puts `listing` in the place of the entry of `revision`, or with 0 of none. If there is another
  // in its place, it gives that.
  absl::StatusOr<std::optional<Entry>> List(const stored::v1::Listing& listing, int64_t lease,
                                            int64_t revision);

 private:
  std::string ClockKey() const { return folder_ + "state/clock"; }
  std::string FlagsKey() const { return folder_ + "state/flags"; }

  absl::StatusOr<State> StateIn(const pb::ResponseOp& response) const;

  Client& client_;
  std::string folder_;
};

}  // namespace belfry::etcd
