#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <deque>
#include <string>
#include <vector>

#include "belfry/v1/admin_service.pb.h"
#include "belfry/v1/talk.pb.h"
#include "codec/request_reader.h"
#include "engine/leases/lease_clock.h"
#include "engine/leases/talk_locks.h"

namespace belfry::api {

// Handles the requests about talks. None waits for the disk.
// Not thread-safe: the shard's loop owns it.
class TalkHandler {
 public:
  TalkHandler(const sim::Simulation& simulation, engine::TalkLocks& locks,
              engine::LeaseClock& clock, int64_t epoch)
      : simulation_(simulation), locks_(locks), clock_(clock), epoch_(epoch) {}

  // `most_talks` is how many the player may have at once.
  absl::StatusOr<v1::BeginTalkResponse> Begin(const v1::BeginTalkRequest& request,
                                              size_t most_talks = SIZE_MAX);
  absl::StatusOr<v1::RenewTalkResponse> Renew(const v1::RenewTalkRequest& request);
  absl::StatusOr<v1::EndTalkResponse> End(const v1::EndTalkRequest& request);
  absl::StatusOr<v1::BreakTalkResponse> Break(const v1::BreakTalkRequest& request);
  absl::StatusOr<v1::BreakTalksResponse> BreakAll(const v1::BreakTalksRequest& request);
  absl::StatusOr<v1::ListTalksResponse> List(const v1::ListTalksRequest& request) const;

  // The player whose talk has this token. Empty if it is unknown, or they have been erased.
  std::string HolderOf(const std::string& token) const;

  v1::Talk Encode(const engine::Talk& talk) const;

 private:
  // The stored result of a BreakAll, which makes its retry idempotent.
  struct StoredBreak {
    size_t request_hash;  // Not the request, which may name a player who is then erased.
    v1::BreakTalksResponse response;
  };

  template <typename Response>
  absl::StatusOr<Response> ResponseFor(const std::string& token, const engine::Talk* talk) const;
  template <typename Request>
  std::vector<const engine::Talk*> Matching(const Request& request,
                                            codec::RequestReader& read) const;
  absl::Status CheckPresence(const engine::Talk& wanted) const;
  absl::Status Encode(const engine::TalkRefusal& refusal, sim::NpcIndex npc) const;

  const sim::Simulation& simulation_;
  engine::TalkLocks& locks_;
  engine::LeaseClock& clock_;
  int64_t epoch_;

  absl::flat_hash_map<std::string, StoredBreak> stored_breaks_;  // By request id.
  std::deque<std::string> stored_break_ids_;                     // Oldest first.
};

}  // namespace belfry::api
