#pragma once

#include <absl/status/statusor.h>

#include "belfry/v1/clock.pb.h"
#include "content/model/world.h"
#include "engine/clock/game_clock.h"
#include "engine/clock/report_filter.h"

// What SetClock and FollowClock requests do to a clock. Both clock authorities use these.
namespace belfry::engine {

// A clock at one moment.
struct ClockReading {
  base::GameTime time;
  Pace pace;
  bool own_rate = false;  // Set by the game, and so no longer the content's.
  bool following = false;
  int64_t generation = 0;
  base::GameTime last_jump;

  void StepTo(base::GameTime new_time, bool jump);
  bool WouldJump(base::GameTime new_time, const content::World& world) const;
};

// The time and rate of the game's own day-night cycle. Rate 0 is a pause.
struct ClockReport {
  base::GameTime time;
  double rate;
};

v1::Clock Encode(const ClockReading& reading);

// The clock as `request` would leave it, which is also put in `response`.
absl::StatusOr<ClockReading> AfterSetting(const ClockReading& before, const content::World& world,
                                          const v1::SetClockRequest& request,
                                          v1::SetClockResponse& response);

absl::StatusOr<ClockReport> ReadReport(const v1::FollowClockRequest& request,
                                       const content::World& world, base::GameTime now,
                                       const ReportFilter& filter);

// The clock at the report's pace, but still at its own time.
ClockReading Following(ClockReading reading, const ClockReport& report);

// Whether clocks at these two paces would soon be visibly apart.
bool DiffersNoticeably(const Pace& a, const Pace& b);

}  // namespace belfry::engine
