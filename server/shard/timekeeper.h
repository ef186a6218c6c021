#pragma once

#include <optional>

#include "belfry/v1/clock.pb.h"
#include "shard/change.h"
#include "shard/errors.h"
#include "shard/options.h"
#include "shard/shared_clock.h"
#include "watch/watcher.h"

namespace belfry::shard {

// Owns the clock, and is the only one to move the simulation through time.
// Not thread-safe: the shard's loop owns it.
class Timekeeper {
 public:
  Timekeeper(sim::Simulation& simulation, const RealClocks& clocks,
             const store::ClockRecord& saved);

  // Runs the simulation up to the present. If that is more work than the machine can do promptly,
  // the world lags behind the clock, so that calls, such as one to lower the rate, are still
  // answered.
  void CatchUp();

  // Between these two the simulation waits, for a change to be saved. It then makes up the time.
  void Hold();
  void Release();
  bool held() const { return held_; }

  // What the request would do. Call it while the clock is held, and apply it before the release.
  absl::StatusOr<Change> Prepare(const v1::SetClockRequest& request,
                                 v1::SetClockResponse& response);
  absl::StatusOr<v1::FollowClockResponse> Follow(const v1::FollowClockRequest& request);

  // Takes up the new content's rate, unless the game has set one.
  void OnReload();

  // In a world of many shards, these take the place of Prepare and Follow.

  // What to start the world's record with, if there is none: the last that this shard had, or else
  // its own clock.
  SharedClock Offer() const;
  bool has_shared() const { return shared_.has_value(); }

  // What keeping to `shared` would do. A clock that is ahead of it slows down or waits, unless the
  // world has jumped, or it is so far ahead that it has to jump alone.
  Change Adopt(const SharedClock& shared);

  // For a record that is otherwise the one last adopted.
  void Restamp(const Stamp& stamp);

  // How far the clock is ahead of the record.
  sim::GameDuration Drift() const;

  v1::Clock Describe() const;
  store::ClockRecord Record() const { return Record(Present()); }
  watch::News News();

 private:
  ClockReading Present() const;
  store::ClockRecord Record(const ClockReading& reading) const;

  bool TakeReport(const ClockReport& report);  // Returns false if it came too late.
  void Apply(const ClockReading& reading);
  bool MustJumpTo(const ClockReading& told) const;
  void Slew();

  sim::Simulation& simulation_;
  const RealClocks& clocks_;

  ClockReading reading_;  // Its time is the last change's; the simulation has the present one.
  sim::RealTime caught_up_at_;
  sim::Clock clock_;

  bool held_ = false;
  bool lagging_ = false;
  sim::Follower follower_;
  std::optional<ClockReport> report_;  // The last that came while it was held.

  std::optional<SharedClock> shared_;      // As last adopted, in this run or an earlier one.
  std::optional<sim::RealTime> slew_due_;  // Unset until one is adopted in this run.
  int64_t jumps_alone_ = 0;

  std::optional<sim::Clock> announced_;  // What watchers expect. Unset if they are in for news.
  uint64_t revision_ = 0;
};

}  // namespace belfry::shard
