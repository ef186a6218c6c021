#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "belfry/stored/v1/commons.pb.h"

namespace belfry::shard {

// The way to what the shards of a world have in common: a clock, flags, and a directory. It calls
// back on a thread of its own, one call at a time.
class Commons {
 public:
  struct State {
    stored::v1::Clock clock;
    stored::v1::Flags flags;
    int64_t revision = 0;  // Another after each change.
  };

  // What is unset is as it was.
  struct News {
    absl::Status reach;
    std::optional<State> state;
    std::optional<std::vector<v1::ShardInfo>> live_shards;
  };

  struct Applicant {
    std::string world_id;
    v1::ShardInfo shard;
    State offer;  // For a world that has none.
    bool has_joined_before = false;
  };

  // Replaces the state of `revision`. Without a clock, it only looks for the request.
  struct Proposal {
    std::optional<stored::v1::Clock> clock;
    std::optional<stored::v1::Flags> flags;  // Unset if they stay as they are.
    int64_t revision = 0;
    std::string request_id;  // If it is empty, nothing is remembered.
    stored::v1::Request request;
  };

  struct Verdict {
    bool accepted = false;  // If not, there is an earlier request, or the state has changed.
    std::optional<stored::v1::Request> earlier;
  };

  virtual ~Commons() = default;

  // Claims the applicant's zone, and blocks until that is settled. One that has joined before is
  // let in even if nothing answers. `listener` hears of all that comes after the first news.
  virtual absl::StatusOr<News> Join(Applicant applicant, std::function<void(News)> listener) = 0;

  // The listener hears of the state that it has left, or met, before `done` does.
  virtual void Propose(Proposal proposal, std::function<void(absl::StatusOr<Verdict>)> done) = 0;

  // Gives up the zone. Once it has returned there are no more calls back.
  virtual void Leave() = 0;
};

}  // namespace belfry::shard
