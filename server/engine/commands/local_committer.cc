#include "engine/commands/local_committer.h"

#include "codec/errors.h"

namespace belfry::engine {

// Even a request that is invalid now is looked up, since it may be the retry of one that was valid.
void LocalCommitter::Commit(
    Attempt attempt, absl::FunctionRef<absl::StatusOr<Change>(std::string& response)> prepare) {
  clock_.Hold();
  std::string response;
  const absl::StatusOr<Change> change = prepare(response);
  store::RequestRecord request{attempt.request_id, std::move(attempt.request), response};
  saver_.SaveChange(
      clock_.Record(), std::move(request), change.ok() ? &*change : nullptr,
      std::bind_front(&LocalCommitter::Finish, this, std::move(attempt), change, response));
}

absl::Status LocalCommitter::QueueFull() const { return codec::WriteQueueFull(); }

void LocalCommitter::BetweenCommits(std::function<void()> task) {
  clock_.held() ? after_commit_.push_back(std::move(task)) : task();
}

void LocalCommitter::ApplyCommitted(const Change& change) {
  saver_.SaveChange(clock_.Record(), {}, &change, [](const auto& /*saved*/) {});
  Apply(change);
}

void LocalCommitter::Finish(const Attempt& attempt, const absl::StatusOr<Change>& change,
                            const std::string& response,
                            const absl::StatusOr<Saver::Earlier>& earlier) {
  Result result{response};
  if (!earlier.ok()) {
    result.response = codec::NotSaved(earlier.status());
  } else if (earlier->has_value()) {
    result.earlier = *earlier;
  } else if (!change.ok()) {
    result.response = change.status();
  } else {
    Apply(*change);
  }

  clock_.Release();
  for (const auto& task : std::exchange(after_commit_, {})) task();
  // The next commit would hold the clock again, so this may be the saver's only chance.
  saver_.Tick(clock_.Record());

  // A step of the clock is answered once what it did to the NPCs is saved too.
  const auto report = [on_result = attempt.on_result, result] { on_result(result); };
  if (result.response.ok() && change.ok() && change->clock) {
    saver_.SaveDiverted(clock_.Record(), report);
  } else {
    report();
  }
  attempt.on_idle();
}

void LocalCommitter::Apply(const Change& change) {
  directions_.Apply(change.edits);
  if (change.apply) change.apply();
  if (change.replans) saver_.MarkAllDirty();
}

}  // namespace belfry::engine
