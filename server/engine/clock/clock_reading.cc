#include "engine/clock/clock_reading.h"

#include <absl/strings/str_cat.h>

#include <cmath>

#include "codec/errors.h"
#include "codec/request_reader.h"
#include "sim/behaviour/jump.h"

namespace belfry::engine {
namespace {

constexpr double kUnnoticedRateChange = 0.05;

absl::Status CheckStep(base::GameTime from, base::GameTime to, v1::Step step) {
  const auto refuse = [&](const char* why) {
    return codec::Refusal(v1::ERROR_REASON_STEP_OUT_OF_RANGE,
                          absl::StrCat("cannot go from ", base::FormatTime(from), " to ",
                                       base::FormatTime(to), ": ", why));
  };
  if (abs(to.time_since_epoch()) > base::kTimeLimit) return refuse("the clock ends at 10^15 ms");
  if (step != v1::STEP_RUN) return absl::OkStatus();
  if (to < from) return refuse("time cannot run backwards");
  if (to - from > base::kDay) return refuse("time can run for at most a day in one call");
  return absl::OkStatus();
}

}  // namespace

void ClockReading::StepTo(base::GameTime new_time, bool jump) {
  time = new_time;
  if (!jump) return;
  last_jump = new_time;
  ++generation;
}

bool ClockReading::WouldJump(base::GameTime new_time, const content::World& world) const {
  return sim::IsJump(time, new_time, world.tuning);
}

v1::Clock Encode(const ClockReading& reading) {
  v1::Clock clock;
  clock.set_time_ms(base::ToMillis(reading.time));
  clock.set_rate(reading.pace.rate);
  clock.set_paused(reading.pace.paused);
  clock.set_following(reading.following);
  clock.set_generation(reading.generation);
  return clock;
}

absl::StatusOr<ClockReading> AfterSetting(const ClockReading& before, const content::World& world,
                                          const v1::SetClockRequest& request,
                                          v1::SetClockResponse& response) {
  ClockReading after = before;
  codec::RequestReader read(world);

  std::optional<base::GameTime> time;
  if (request.has_time_ms()) {
    time = base::FromMillis(read.Millis("time_ms", request.time_ms()));
  } else if (request.has_hour()) {
    time = base::TimeOfHour(after.time, read.Hour(request.hour()));
  } else if (request.has_advance_ms()) {
    time = after.time + base::GameDuration(read.Millis("advance_ms", request.advance_ms()));
  }
  if (request.has_rate()) after.pace.rate = read.Rate(request.rate());
  if (request.has_paused()) after.pace.paused = request.paused();
  read.Require(v1::Step_IsValid(request.step()), "step", "is not a known step");
  read.Require(time || request.step() == v1::STEP_UNSPECIFIED, "step", "needs a time to step to");
  read.Require(time || request.has_rate() || request.has_paused(), "time",
               "is required, unless rate or paused is given");
  if (!read.ok()) return read.status();

  after.own_rate |= request.has_rate();
  after.following = false;
  if (time) {
    if (absl::Status step = CheckStep(after.time, *time, request.step()); !step.ok()) return step;
    after.StepTo(*time, request.step() == v1::STEP_UNSPECIFIED ? before.WouldJump(*time, world)
                                                               : request.step() == v1::STEP_JUMP);
  }
  *response.mutable_clock() = Encode(after);
  response.set_jumped(after.generation != before.generation);
  return after;
}

absl::StatusOr<ClockReport> ReadReport(const v1::FollowClockRequest& request,
                                       const content::World& world, base::GameTime now,
                                       const ReportFilter& filter) {
  codec::RequestReader read(world);
  read.OptionalText("source", request.source());
  read.Require(request.sequence() > 0, "sequence", "must be at least 1");
  read.Require(request.has_hour() || request.has_time_ms(), "time",
               "is required, as time_ms or hour");
  const base::GameTime time = request.has_hour()
                                  ? filter.TimeOfReport(now, read.Hour(request.hour()))
                                  : base::FromMillis(read.Millis("time_ms", request.time_ms()));
  if (request.rate() != 0) read.Rate(request.rate());
  if (!read.ok()) return read.status();
  if (absl::Status step = CheckStep(now, time, {}); !step.ok()) return step;
  return ClockReport{time, request.rate()};
}

ClockReading Following(ClockReading reading, const ClockReport& report) {
  reading.following = true;
  reading.pace.paused = report.rate == 0;
  if (!reading.pace.paused) {
    reading.pace.rate = report.rate;
    reading.own_rate = true;
  }
  return reading;
}

bool DiffersNoticeably(const Pace& a, const Pace& b) {
  return a.paused != b.paused || std::abs(a.rate / b.rate - 1) > kUnnoticedRateChange;
}

}  // namespace belfry::engine
