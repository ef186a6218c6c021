#pragma once

#include <absl/status/statusor.h>

#include "belfry/v1/clock.pb.h"
#include "sim/clock.h"
#include "sim/follower.h"

// What the game's requests mean for a clock, be it a shard's own or a whole world's.
namespace belfry::shard {

// A clock at one moment.
struct ClockReading {
  sim::GameTime time;
  sim::Pace pace;
  bool own_rate = false;  // Set by the game, and so no longer the content's.
  bool following = false;
  int64_t generation = 0;
  sim::GameTime last_jump;

  void StepTo(sim::GameTime new_time, bool jump);
  bool WouldJump(sim::GameTime new_time, const sim::World& world) const;
};

// Of the game's own day-night cycle.
struct ClockReport {
  sim::GameTime time;
  double rate;
};

v1::Clock Describe(const ClockReading& reading);

// The clock as `request` would leave it, which is also put in `response`.
absl::StatusOr<ClockReading> AfterSetting(const ClockReading& before, const sim::World& world,
                                          const v1::SetClockRequest& request,
                                          v1::SetClockResponse& response);

absl::StatusOr<ClockReport> ReadReport(const v1::FollowClockRequest& request,
                                       const sim::World& world, sim::GameTime now,
                                       const sim::Follower& follower);

// The clock at the report's pace, but still at its own time.
ClockReading Following(ClockReading reading, const ClockReport& report);

// Whether a clock that kept to one of the paces would soon be seen to stray from the other.
bool DiffersNoticeably(const sim::Pace& a, const sim::Pace& b);

}  // namespace belfry::shard
