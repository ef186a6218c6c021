#pragma once

#include <optional>

#include "belfry/v1/clock.pb.h"
#include "shard/change.h"
#include "shard/errors.h"
#include "shard/options.h"
#include "sim/clock.h"
#include "sim/follower.h"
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

  v1::Clock Describe() const { return Describe(Present()); }
  store::ClockRecord Record() const { return Record(Present()); }
  watch::News News();

 private:
  // The clock at one moment.
  struct Reading {
    sim::GameTime time;
    sim::Pace pace;
    bool own_rate;  // Set by the game, and so no longer the content's.
    bool following;
    int64_t generation;
    sim::GameTime last_jump;

    void StepTo(sim::GameTime new_time, bool jump);
  };
  struct Report {
    sim::GameTime time;
    double rate;
  };

  Reading Present() const;
  static v1::Clock Describe(const Reading& reading);
  store::ClockRecord Record(const Reading& reading) const;

  absl::StatusOr<Reading> After(const v1::SetClockRequest& request) const;
  bool TakeReport(const Report& report);  // Returns false if it came too late.
  void Apply(const Reading& reading);

  sim::Simulation& simulation_;
  const RealClocks& clocks_;

  Reading reading_;  // Its time is that of the last change; the simulation has the present one.
  sim::RealTime caught_up_at_;
  sim::Clock clock_;

  bool held_ = false;
  bool lagging_ = false;
  sim::Follower follower_;
  std::optional<Report> report_;  // The last that came while it was held.

  std::optional<sim::Clock> announced_;  // What watchers expect. Unset if they are in for news.
  uint64_t revision_ = 0;
};

}  // namespace belfry::shard
