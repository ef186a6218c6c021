#pragma once

#include <absl/synchronization/notification.h>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "etcd/records.h"
#include "shard/commons.h"
#include "shard/loop.h"

namespace belfry::etcd {

// One shard's part in a world that is kept in etcd. One thread makes all its reads and writes, so
// that news comes in order. A second only watches, and says when to read; so does each renewal of
// the lease, in case the watch has died unnoticed.
class Member : public shard::Commons {
 public:
  // A world's keys are under `prefix` and its id. The shard must have locked `database` by Join.
  Member(const Endpoints& endpoints, std::string prefix, std::filesystem::path database)
      : client_(endpoints),
        watcher_(endpoints),
        prefix_(std::move(prefix)),
        database_(std::move(database)) {}
  ~Member() override { Member::Leave(); }

  absl::StatusOr<News> Join(Applicant applicant, std::function<void(News)> listener) override;
  void Propose(Proposal proposal, std::function<void(absl::StatusOr<Verdict>)> done) override;
  void Leave() override;

  // Why the shard must stop, if it has found that another has its zone. From any thread.
  absl::Status eviction() const;

 private:
  using Clock = std::chrono::steady_clock;

  News Pulse();
  absl::Status Renew(News& news);
  absl::Status Claim();
  absl::StatusOr<Verdict> Commit(const Proposal& proposal);
  void Tell(const State& state);
  void KeepWatching();
  Records records() { return {client_, folder_}; }

  Client client_;
  Client watcher_;
  std::string prefix_;
  std::filesystem::path database_;
  std::string folder_;
  std::function<void(News)> listener_;
  stored::v1::Listing listing_;

  State state_;
  int64_t read_revision_ = 0;  // Of etcd, when the directory was last read.
  bool reached_ = false;
  int64_t lease_ = 0;
  bool listed_ = false;
  std::optional<std::pair<int64_t, Clock::time_point>> rival_;  // Its lease, and when it was met.
  int64_t request_lease_ = 0;
  Clock::time_point request_lease_due_;

  mutable std::mutex mutex_;  // Guards the one below.
  absl::Status eviction_;

  std::atomic<bool> read_pending_ = false;
  absl::Notification leaving_;
  std::thread watching_;
  shard::Loop loop_;
};

}  // namespace belfry::etcd
