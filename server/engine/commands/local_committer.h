#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <utility>
#include <vector>

#include "engine/clock/shard_clock.h"
#include "engine/commands/change.h"
#include "engine/commands/committer.h"
#include "engine/commands/direction_table.h"
#include "engine/persistence/saver.h"

namespace belfry::engine {

// Commits a change to the shard's database, with its request's id and response, and only then
// applies it. So nobody sees what the disk refused. The clock is held during the commit, so that
// what is applied is exactly what was saved. Not thread-safe: the shard's loop owns it.
class LocalCommitter : public Committer {
 public:
  LocalCommitter(ShardClock& clock, Saver& saver, DirectionTable& directions)
      : clock_(clock), saver_(saver), directions_(directions) {}

  void Commit(Attempt attempt,
              absl::FunctionRef<absl::StatusOr<Change>(std::string& response)> prepare);
  absl::Status QueueFull() const override;

  // Holds the clock ahead of a Commit, which must follow unless the shard is stopping.
  void HoldClock() { clock_.Hold(); }

  // Runs `task` now, or as soon as the commit under way has been applied.
  void BetweenCommits(std::function<void()> task);

  // Applies a change that etcd has committed, without waiting for this disk. Call it between
  // commits.
  void ApplyCommitted(const Change& change);

 private:
  void Finish(const Attempt& attempt, const absl::StatusOr<Change>& change,
              const std::string& response, const absl::StatusOr<Saver::Earlier>& earlier);
  void Apply(const Change& change);

  ShardClock& clock_;
  Saver& saver_;
  DirectionTable& directions_;
  std::vector<std::function<void()>> after_commit_;
};

}  // namespace belfry::engine
