#include "engine/commands/local_committer.h"

#include <utility>

#include "codec/errors.h"

namespace belfry::engine {

void LocalCommitter::Commit(Attempt attempt, Prepare prepare) {
  tasks_.Post([this, attempt = std::move(attempt), prepare = std::move(prepare)] {
    std::string response;
    const absl::StatusOr<Change> change = prepare(response);
    const Result result = SaveAndApply(attempt, change, std::move(response));
    const bool has_set_clock = result.response.ok() && change.ok() && change->clock;
    tasks_.Between([=, this] { Conclude(attempt, result, has_set_clock); });
  });
}

absl::Status LocalCommitter::QueueFull() const { return codec::WriteQueueFull(); }

void LocalCommitter::ApplyCommitted(std::function<Change()> prepare) {
  tasks_.Post([this, prepare = std::move(prepare)] {
    const Change change = prepare();
    if (!change.clock && change.edits.put.empty() && change.edits.erase.empty()) return;
    saver_.SaveChange(clock_.Record(), {}, &change, [](const auto& /*saved*/) {});
    Apply(change);
  });
}

void LocalCommitter::ApplyUnsaved(std::function<Change()> prepare) {
  tasks_.Post([this, prepare = std::move(prepare)] { Apply(prepare()); });
}

// Even a request that is invalid now is looked up, since it may be the retry of one that was valid.
Committer::Result LocalCommitter::SaveAndApply(const Attempt& attempt,
                                               const absl::StatusOr<Change>& change,
                                               std::string response) {
  store::RequestRecord request{attempt.request_id, attempt.request, std::move(response)};
  absl::StatusOr<Saver::Earlier> earlier;
  tasks_.Await([&](const std::function<void()>& resume) {
    saver_.SaveChange(clock_.Record(), request, change.ok() ? &*change : nullptr,
                      [&earlier, resume](absl::StatusOr<Saver::Earlier> saved) {
                        earlier = std::move(saved);
                        resume();
                      });
  });
  if (!earlier.ok()) return {codec::NotSaved(earlier.status())};
  if (earlier->has_value()) return {request.reply, *earlier};
  if (!change.ok()) return {change.status()};

  Apply(*change);
  if (change->final_response) {
    request.reply = change->final_response();
    saver_.SaveReply(clock_.Record(), request);
  }
  return {request.reply};
}

void LocalCommitter::Conclude(const Attempt& attempt, const Result& result, bool has_set_clock) {
  // The next commit would hold the clock again, so this may be the saver's only chance.
  saver_.Tick(clock_.Record());
  // A step of the clock is answered once what it did to the NPCs is saved too.
  const auto report = [on_result = attempt.on_result, result] { on_result(result); };
  has_set_clock ? saver_.SaveDiverted(clock_.Record(), report) : report();
  attempt.on_idle();
}

void LocalCommitter::Apply(const Change& change) {
  const auto announce = [&] {
    directions_.Apply(change.edits);
    if (change.before) change.before();
  };
  change.operation ? operations_.Apply(*change.operation, announce) : announce();
  if (change.after) change.after();
}

}  // namespace belfry::engine
