#pragma once

#include <functional>
#include <string>

#include "engine/clock/shard_clock.h"
#include "engine/commands/committer.h"
#include "engine/commands/direction_table.h"
#include "engine/operations/operation_runner.h"
#include "engine/persistence/saver.h"

namespace belfry::engine {

// Commits a change to the shard's database, with its request's id and response, and only then
// applies it. So nobody sees what the disk refused. All of that is one exclusive task, so that what
// is applied is exactly what was saved. Not thread-safe: the shard's loop owns it.
class LocalCommitter : public Committer {
 public:
  using Prepare = std::function<absl::StatusOr<Change>(std::string& response)>;

  LocalCommitter(ShardClock& clock, Saver& saver, DirectionTable& directions, ExclusiveTasks& tasks,
                 OperationRunner& operations)
      : clock_(clock),
        saver_(saver),
        directions_(directions),
        tasks_(tasks),
        operations_(operations) {}

  void Commit(Attempt attempt, Prepare prepare);
  absl::Status QueueFull() const override;

  // Runs `callback` now, or as soon as the commits under way have been applied.
  void BetweenCommits(std::function<void()> callback) { tasks_.Between(std::move(callback)); }

  // These apply a change when its turn has come, and do not wait for this disk. The first is for
  // one that etcd has committed. The second leaves the saving to the background.
  void ApplyCommitted(std::function<Change()> prepare);
  void ApplyUnsaved(std::function<Change()> prepare);

 private:
  Result SaveAndApply(const Attempt& attempt, const absl::StatusOr<Change>& change,
                      std::string response);
  void Conclude(const Attempt& attempt, const Result& result, bool has_set_clock);
  void Apply(const Change& change);

  ShardClock& clock_;
  Saver& saver_;
  DirectionTable& directions_;
  ExclusiveTasks& tasks_;
  OperationRunner& operations_;
};

}  // namespace belfry::engine
