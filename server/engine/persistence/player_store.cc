#include "engine/persistence/player_store.h"

#include <vector>

#include "codec/errors.h"

namespace belfry::engine {
namespace {

// Bounds a group commit, so that reads and clock saves do not wait long behind it.
constexpr size_t kMostPerCommit = 128;

constexpr size_t kMostWaitingReads = 100'000;

}  // namespace

void PlayerStore::Scrub(bool rewrite, std::function<void(const absl::Status&)> done) {
  if (!closed_.ok()) return done(closed_);
  loops_.disk.Post([this, rewrite, done = std::move(done)] {
    loops_.shard.Post([done, status = database_.Scrub(rewrite)] { done(status); });
  });
}

void PlayerStore::Close(const absl::Status& why) {
  closed_ = why;
  CommitNext();
}

void PlayerStore::PostRead(Job job) {
  if (reading_ >= kMostWaitingReads) {
    // Posted, since callers do not expect `done` to run before this returns.
    return loops_.shard.Post([done = std::move(job.done)] {
      done(codec::Refusal(v1::ERROR_REASON_NOT_READ, "too many reads are waiting for the disk"));
    });
  }
  ++reading_;
  loops_.disk.Post([this, job = std::move(job)]() mutable {
    absl::Status status = database_.ReadPlayers(job.work);
    if (!status.ok())
      status = codec::Refusal(v1::ERROR_REASON_NOT_READ, std::string(status.message()));
    loops_.shard.Post([this, done = std::move(job.done), status] {
      --reading_;
      done(status);
    });
  });
}

void PlayerStore::EnqueueWrite(Job job) {
  if (waiting_.size() >= codec::kMaxQueuedWrites) return job.done(codec::WriteQueueFull());
  waiting_.push_back(std::move(job));
  CommitNext();
}

void PlayerStore::CommitNext() {
  if (!closed_.ok()) {
    for (const Job& job : std::exchange(waiting_, {})) job.done(closed_);
  }
  if (committing_ || waiting_.empty()) return;
  committing_ = true;
  std::vector<Job> group;
  for (; !waiting_.empty() && group.size() < kMostPerCommit; waiting_.pop_front()) {
    group.push_back(std::move(waiting_.front()));
  }
  loops_.disk.Post([this, group = std::move(group)]() mutable {
    const absl::Status status = database_.WritePlayers([&](store::Players& players) {
      for (const Job& job : group) job.work(players);
    });
    loops_.shard.Post([this, group = std::move(group), status] {
      committing_ = false;
      CommitNext();
      for (const Job& job : group) job.done(status.ok() ? status : codec::NotSaved(status));
    });
  });
}

}  // namespace belfry::engine
