#include "engine/clock/clock_authority.h"

namespace belfry::engine {

absl::StatusOr<v1::FollowClockResponse> ClockAuthority::Follow(
    const v1::FollowClockRequest& request) {
  const WallTime now = parts_.clocks.wall();
  const absl::StatusOr<ClockReport> report =
      ReadReport(request, parts_.simulation.world(), ReadAt(now).time, filter_);
  if (!report.ok()) return report.status();
  if (absl::Status available = Availability(); !available.ok()) return available;

  v1::FollowClockResponse response;
  response.set_stale(filter_.IsStale(request.source(), request.sequence()) ||
                     !TakeReport({*report, now}));
  *response.mutable_clock() = parts_.shard_clock.Encode();
  return response;
}

void ClockAuthority::RetryReport() {
  if (const std::optional<Report> report = deferred_; report && Availability().ok())
    TakeReport(*report);
}

bool ClockAuthority::TakeReport(const Report& report) {
  deferred_ = DeferReport() ? std::optional(report) : std::nullopt;
  if (deferred_) return true;

  const base::GameTime time = report.clock.time;
  const ClockReading present = ReadAt(report.received);
  ClockReading after = Following(present, report.clock);
  if (!filter_.IsStep(present.time, present.pace, time, after.pace)) {
    CorrectDrift(report, present);
    return true;
  }
  if (filter_.IsJustSet(parts_.clocks.monotonic())) return false;
  after.StepTo(time, present.WouldJump(time, parts_.simulation.world()));
  Step(report, after);
  return true;
}

}  // namespace belfry::engine
