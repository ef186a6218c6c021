#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "belfry/v1/admin_service.pb.h"
#include "engine/clock/report_filter.h"
#include "engine/clock/shard_clock.h"
#include "engine/commands/command_queue.h"
#include "engine/commands/director.h"

namespace belfry::engine {

// The source of truth for the world's clock and flags. For a single shard that is the shard itself
// (LocalAuthority), and for a world of many it is etcd (ClusterAuthority). The rules for following
// the game's own clock are here, and an implementation only says how their outcome is recorded. Not
// thread-safe: the shard's loop owns it.
class ClockAuthority {
 public:
  struct Parts {
    const sim::Simulation& simulation;
    const RealClocks& clocks;
    ShardClock& shard_clock;
    Director& director;
    CommandQueue& commands;
    LocalCommitter& local;
    std::function<void()> flush;           // Sends watchers their updates at once.
    std::function<void()> refresh_scenes;  // After a change that may concern any scene.
  };

  virtual ~ClockAuthority() = default;

  // Called once, before the loop starts. It may block. `self` says where clients reach this shard.
  virtual absl::Status Join(const v1::ShardInfo& /*self*/) { return absl::OkStatus(); }

  virtual void SetClock(const v1::SetClockRequest& request,
                        codec::Reply<v1::SetClockResponse> reply) = 0;
  virtual void SetFlags(const v1::SetFlagsRequest& request,
                        codec::Reply<v1::SetFlagsResponse> reply) = 0;

  // It is answered at once, and does not wait for a commit.
  absl::StatusOr<v1::FollowClockResponse> Follow(const v1::FollowClockRequest& request);

  // Takes the report that had to wait, if there is one and it need wait no longer.
  void RetryReport();

  virtual void AddStatus(v1::GetStatusResponse& /*status*/) const {}

  // The shard is stopping, and its clock must not change any more.
  virtual void Close() {}

 protected:
  struct Report {
    ClockReport clock;
    WallTime received;
  };

  explicit ClockAuthority(Parts parts) : parts_(std::move(parts)) {}

  const Parts& parts() const { return parts_; }

  // The clock has been set by a request, which overrules the reports that were sent before it.
  void NoteSet() { filter_.NoteSet(parts_.clocks.monotonic()); }

  // The latest report that could not be taken at once.
  std::optional<Report>& deferred() { return deferred_; }

 private:
  virtual absl::Status Availability() const { return absl::OkStatus(); }

  // The authoritative clock at a moment that is the present or just past.
  virtual ClockReading ReadAt(WallTime time) const = 0;

  // Whether a report has to wait. If so, RetryReport must be called later.
  virtual bool DeferReport() = 0;

  // The game has really moved its clock, and ours is to become `after`.
  virtual void Step(const Report& report, const ClockReading& after) = 0;

  // The report differs from `present` by no more than drift or delay, though it may have a new
  // pace.
  virtual void CorrectDrift(const Report& report, const ClockReading& present) = 0;

  // Returns false if the report is ignored, as it may have been sent before the clock was set.
  bool TakeReport(const Report& report);

  Parts parts_;
  ReportFilter filter_;
  std::optional<Report> deferred_;
};

}  // namespace belfry::engine
