#pragma once

#include <deque>
#include <optional>

#include "belfry/v1/clock.pb.h"
#include "shard/errors.h"
#include "shard/options.h"
#include "shard/saver.h"
#include "sim/clock.h"
#include "sim/follower.h"
#include "watch/watcher.h"

namespace belfry::shard {

// Owns the clock, and is the only one to move the simulation through time.
//
// Changes are made one at a time: worked out, saved, and only then applied. For the moment that the
// save takes the simulation waits, so that what is applied is exactly what was saved; it then makes
// up the time.
// Not thread-safe: the shard's loop owns it.
class Timekeeper {
 public:
  Timekeeper(sim::Simulation& simulation, Saver& saver, const RealClocks& clocks,
             const store::ClockRecord& saved);

  // Runs the simulation up to the present. If that is more work than the machine can do promptly,
  // the world lags behind the clock, so that calls, such as one to lower the rate, are still
  // answered.
  void CatchUp();

  void Set(const v1::SetClockRequest& request, Reply<v1::SetClockResponse> reply);
  absl::StatusOr<v1::FollowClockResponse> Follow(const v1::FollowClockRequest& request);

  // Refuses the changes that wait their turn. One that is being saved still completes.
  void RefuseWaiting(const absl::Status& why);

  bool changing() const { return changing_; }
  v1::Clock Describe() const { return Describe(Present()); }
  store::ClockRecord Record() const { return Record(Present()); }
  watch::ClockNews News();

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
  struct Waiting {
    v1::SetClockRequest request;
    Reply<v1::SetClockResponse> reply;
  };

  Reading Present() const;
  static v1::Clock Describe(const Reading& reading);
  store::ClockRecord Record(const Reading& reading) const;

  void BeginNextChange();
  absl::StatusOr<Reading> After(const v1::SetClockRequest& request) const;
  v1::SetClockResponse ResponseTo(const Reading& after) const;
  absl::StatusOr<v1::SetClockResponse> EndChange(const v1::SetClockRequest& request,
                                                 const absl::StatusOr<Reading>& after,
                                                 const absl::StatusOr<Saver::Earlier>& earlier);
  bool TakeReport(const Report& report);  // Returns false if it came too late.
  void Apply(const Reading& reading);

  sim::Simulation& simulation_;
  Saver& saver_;
  const RealClocks& clocks_;

  Reading reading_;  // Its time is that of the last change; the simulation has the present one.
  sim::RealTime caught_up_at_;
  sim::Clock clock_;

  std::deque<Waiting> waiting_;
  bool changing_ = false;
  bool lagging_ = false;
  sim::Follower follower_;
  std::optional<Report> report_;  // The last that came during a change.

  std::optional<sim::Clock> announced_;  // What watchers expect. Unset if they are in for news.
  uint64_t revision_ = 0;
};

}  // namespace belfry::shard
