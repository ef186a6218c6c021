#pragma once

#include <absl/status/statusor.h>

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "belfry/v1/admin_service.pb.h"
#include "shard/changes.h"
#include "shard/commons.h"
#include "shard/director.h"
#include "shard/directory.h"
#include "shard/loop.h"

namespace belfry::shard {

// Serves the calls that change the clock and the flags, in a world of many shards. A change is
// worked out from the latest state, and proposed; if another shard's came first, it is worked out
// again. Whoever made it, it takes effect here only when it comes back as news.
// Not thread-safe: the shard's loop owns it.
class CommonsDesk {
 public:
  struct Parts {
    Commons& commons;
    const sim::Simulation& simulation;
    const Ledger& ledger;
    const RealClocks& clocks;
    Timekeeper& timekeeper;
    Director& director;
    Changes& changes;
    Directory& directory;
    Loop& loop;
    std::function<void()> on_adopted;
  };

  explicit CommonsDesk(Parts parts) : parts_(std::move(parts)) {}

  // It blocks, so call it before the loop starts.
  absl::Status Join(const v1::ShardInfo& self);

  void SetClock(const v1::SetClockRequest& request, Reply<v1::SetClockResponse> reply);
  void SetFlags(const v1::SetFlagsRequest& request, Reply<v1::SetFlagsResponse> reply);

  // It is answered at once, and proposes a record only if the game has strayed from the last.
  absl::StatusOr<v1::FollowClockResponse> Follow(const v1::FollowClockRequest& request);

  // Takes up a report that came too soon after the last write.
  void Tick();

  v1::EtcdStatus Describe() const;

  // Takes up no more news, and refuses the changes that wait. One that has been proposed completes.
  void Close(const absl::Status& why);

 private:
  using Proposal = Commons::Proposal;

  struct Job {
    std::string request_id;
    std::string request;
    // Works it out from the latest state, with the bytes of the reply.
    std::function<absl::StatusOr<Proposal>()> draft;
    Reply<std::string> reply;
  };

  struct Report {
    ClockReport clock;
    WallTime at;
  };

  template <typename Request, typename Response>
  void Make(const Request& request, Reply<Response> reply);
  bool TakeReport(const Report& report);  // Returns false if it came too late.
  Proposal Replacing(SharedClock clock) const;
  absl::StatusOr<Proposal> Draft(const v1::SetClockRequest& request) const;
  absl::StatusOr<Proposal> Draft(const v1::SetFlagsRequest& request) const;
  void Enqueue(Job job);
  void BeginNext();
  void OnVerdict(const Job& job, const absl::StatusOr<std::string>& answer,
                 const absl::StatusOr<Commons::Verdict>& verdict);
  void Propose(Proposal proposal,
               const std::function<void(absl::StatusOr<Commons::Verdict>)>& done);
  void OnNews(const Commons::News& news);
  void TakeUp(const Commons::State& told);
  void Adopt();
  absl::Status Availability() const;

  Parts parts_;
  Commons::State state_;
  std::optional<SharedClock> adopted_clock_;
  absl::Status reach_;
  absl::Status closed_;
  std::deque<Job> waiting_;
  bool proposing_ = false;

  sim::Follower follower_;
  sim::RealTime follow_due_;
  std::optional<Report> put_off_;
};

}  // namespace belfry::shard
