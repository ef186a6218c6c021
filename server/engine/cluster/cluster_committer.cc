#include "engine/cluster/cluster_committer.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "base/random_id.h"
#include "codec/errors.h"

namespace belfry::engine {
namespace {

absl::Status NotTaken(const absl::Status& cause) {
  return codec::Refusal(
      v1::ERROR_REASON_ETCD_UNAVAILABLE,
      absl::StrCat("the clock and the flags cannot be changed now: ", cause.message()));
}

absl::Status NotConfirmed(const absl::Status& cause) {
  return codec::Refusal(
      v1::ERROR_REASON_ETCD_UNAVAILABLE,
      absl::StrCat("the change may or may not have been made: ", cause.message()));
}

Committer::Result ResultOf(const ClusterCommitter::Outcome& outcome,
                           const absl::StatusOr<std::string>& response) {
  if (absl::IsUnavailable(outcome.status())) return {NotConfirmed(outcome.status())};
  if (!outcome.ok()) return {NotTaken(outcome.status())};
  if (const std::optional<stored::v1::Request>& first = outcome->earlier) {
    return {response, store::RequestRecord{.request = first->request(), .reply = first->reply()}};
  }
  return {.response = response, .conflict = !outcome->accepted};
}

}  // namespace

// Even a request that is invalid now is looked up, since it may be the retry of one that was valid.
void ClusterCommitter::Commit(
    Attempt attempt, absl::FunctionRef<absl::StatusOr<Proposal>(std::string& response)> prepare) {
  std::string bytes;
  const absl::StatusOr<Proposal> prepared = prepare(bytes);
  const auto response = prepared.ok() ? absl::StatusOr<std::string>(bytes) : prepared.status();

  Proposal proposal = prepared.value_or(Proposal());
  // It always needs an id, since it is sent again if the first of etcd's members does not answer.
  proposal.request_id = attempt.request_id.empty() ? base::NewRandomId() : attempt.request_id;
  proposal.request.set_request(std::move(attempt.request));
  proposal.request.set_reply(response.value_or(""));
  Propose(std::move(proposal), [attempt = std::move(attempt), response](const Outcome& outcome) {
    attempt.on_result(ResultOf(outcome, response));
    attempt.on_idle();
  });
}

absl::Status ClusterCommitter::Availability() const {
  return connection_.ok() ? connection_ : NotTaken(connection_);
}

absl::Status ClusterCommitter::QueueFull() const {
  return NotTaken(absl::UnavailableError("too many changes are waiting for etcd"));
}

void ClusterCommitter::Propose(Proposal proposal, std::function<void(const Outcome&)> done) {
  cluster_.Propose(std::move(proposal), [this, done = std::move(done)](const Outcome& outcome) {
    loop_.Post([=, this] { local_.BetweenCommits([=] { done(outcome); }); });
  });
}

}  // namespace belfry::engine
