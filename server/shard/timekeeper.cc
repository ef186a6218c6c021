#include "shard/timekeeper.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "shard/arguments.h"

namespace belfry::shard {
namespace {

// How far, in real time, a followed clock may stray from what watchers expect before they are told.
constexpr std::chrono::milliseconds kUnnoticedDrift{100};
constexpr double kUnnoticedRateChange = 0.05;

constexpr sim::GameDuration kCatchUpSlice = std::chrono::minutes(1);
constexpr std::chrono::milliseconds kLongestCatchUp{100};
constexpr std::chrono::seconds kLagWorthAWarning{5};

absl::Status CheckStep(sim::GameTime from, sim::GameTime to, v1::Step step) {
  const auto refuse = [&](const char* why) {
    return Refusal(v1::ERROR_REASON_STEP_OUT_OF_RANGE,
                   fmt::format("cannot go from {} to {}: {}", content::FormatTime(from),
                               content::FormatTime(to), why));
  };
  if (abs(to.time_since_epoch()) > content::kTimeLimit) return refuse("the clock ends at 10^15 ms");
  if (step != v1::STEP_RUN) return absl::OkStatus();
  if (to < from) return refuse("time cannot run backwards");
  if (to - from > content::kDay) return refuse("time can run for at most a day in one call");
  return absl::OkStatus();
}

}  // namespace

void Timekeeper::Reading::StepTo(sim::GameTime new_time, bool jump) {
  time = new_time;
  if (!jump) return;
  last_jump = new_time;
  ++generation;
}

Timekeeper::Timekeeper(sim::Simulation& simulation, const RealClocks& clocks,
                       const store::ClockRecord& saved)
    : simulation_(simulation),
      clocks_(clocks),
      reading_{
          .time = simulation.now(),
          .pace = {saved.rate.value_or(simulation.world().rate), saved.paused},
          .own_rate = saved.rate.has_value(),
          .following = false,
          .generation = saved.generation,
          .last_jump = content::FromMillis(saved.last_jump_ms),
      },
      caught_up_at_(clocks.monotonic()),
      clock_(reading_.time, reading_.pace, caught_up_at_) {}

void Timekeeper::CatchUp() {
  if (held_) return;
  caught_up_at_ = clocks_.monotonic();
  const sim::GameTime present = clock_.At(caught_up_at_);
  while (simulation_.now() < present) {
    simulation_.RunTo(std::min(present, simulation_.now() + kCatchUpSlice));
    if (clocks_.monotonic() > caught_up_at_ + kLongestCatchUp) break;
  }
  const bool lagging = present - simulation_.now() > kLagWorthAWarning * reading_.pace.rate;
  if (lagging && !lagging_) spdlog::warn("the world has fallen behind its clock; lower the rate");
  lagging_ = lagging;
}

void Timekeeper::Hold() {
  CatchUp();
  held_ = true;
}

void Timekeeper::Release() {
  held_ = false;
  CatchUp();
  if (const std::optional<Report> report = std::exchange(report_, std::nullopt)) {
    TakeReport(*report);
  }
}

absl::StatusOr<Change> Timekeeper::Prepare(const v1::SetClockRequest& request,
                                           v1::SetClockResponse& response) {
  const absl::StatusOr<Reading> reading = After(request);
  if (!reading.ok()) return reading.status();
  const bool jumps = reading->generation != reading_.generation;
  *response.mutable_clock() = Describe(*reading);
  response.set_jumped(jumps);
  return Change{.clock = Record(*reading), .apply = [this, after = *reading, jumps] {
                  if (after.time != simulation_.now()) follower_.NoteSet(clocks_.monotonic());
                  Apply(after);
                  spdlog::info("clock set: {}, rate {}{}{}", content::FormatTime(after.time),
                               after.pace.rate, after.pace.paused ? ", paused" : "",
                               jumps ? ", a jump" : "");
                }};
}

absl::StatusOr<v1::FollowClockResponse> Timekeeper::Follow(const v1::FollowClockRequest& request) {
  Arguments read(simulation_.world());
  read.OptionalText("source", request.source());
  read.Require(request.sequence() > 0, "sequence", "must be at least 1");
  read.Require(request.has_hour() || request.has_time_ms(), "time",
               "is required, as time_ms or hour");
  const sim::GameTime time =
      request.has_hour() ? follower_.TimeOfReport(simulation_.now(), read.Hour(request.hour()))
                         : content::FromMillis(read.Millis("time_ms", request.time_ms()));
  if (request.rate() != 0) read.Rate(request.rate());
  if (!read.ok()) return read.status();

  if (absl::Status step = CheckStep(simulation_.now(), time, {}); !step.ok()) return step;

  v1::FollowClockResponse response;
  if (follower_.IsStale(request.source(), request.sequence())) {
    response.set_stale(true);
  } else if (held_) {
    report_ = {time, request.rate()};
  } else {
    response.set_stale(!TakeReport({time, request.rate()}));
  }
  *response.mutable_clock() = Describe();
  return response;
}

void Timekeeper::OnReload() {
  Reading after = Present();
  if (!after.own_rate) after.pace.rate = simulation_.world().rate;
  if (after.pace != reading_.pace) Apply(after);
}

watch::News Timekeeper::News() {
  const sim::Pace& pace = reading_.pace;
  const bool foreseen = announced_ && announced_->pace().paused == pace.paused &&
                        std::abs(announced_->pace().rate / pace.rate - 1) <= kUnnoticedRateChange &&
                        abs(announced_->At(caught_up_at_) - simulation_.now()) <=
                            sim::GameDuration(1) + kUnnoticedDrift * pace.speed();
  if (!foreseen) {
    announced_.emplace(simulation_.now(), pace, caught_up_at_);
    ++revision_;
  }
  return {Describe(), revision_};
}

Timekeeper::Reading Timekeeper::Present() const {
  Reading present = reading_;
  present.time = simulation_.now();
  return present;
}

v1::Clock Timekeeper::Describe(const Reading& reading) {
  v1::Clock clock;
  clock.set_time_ms(content::ToMillis(reading.time));
  clock.set_rate(reading.pace.rate);
  clock.set_paused(reading.pace.paused);
  clock.set_following(reading.following);
  clock.set_generation(reading.generation);
  return clock;
}

store::ClockRecord Timekeeper::Record(const Reading& reading) const {
  return {
      .time_ms = content::ToMillis(reading.time),
      .rate = reading.own_rate ? std::optional(reading.pace.rate) : std::nullopt,
      .paused = reading.pace.paused,
      .generation = reading.generation,
      .last_jump_ms = content::ToMillis(reading.last_jump),
      .saved_at_unix_ms = clocks_.UnixMillis(),
  };
}

// The clock as `request` would leave it.
absl::StatusOr<Timekeeper::Reading> Timekeeper::After(const v1::SetClockRequest& request) const {
  Reading after = Present();
  Arguments read(simulation_.world());

  std::optional<sim::GameTime> time;
  if (request.has_time_ms()) {
    time = content::FromMillis(read.Millis("time_ms", request.time_ms()));
  } else if (request.has_hour()) {
    time = sim::TimeOfHour(after.time, read.Hour(request.hour()));
  } else if (request.has_advance_ms()) {
    time = after.time + sim::GameDuration(read.Millis("advance_ms", request.advance_ms()));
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
  if (!time) return after;
  if (absl::Status step = CheckStep(after.time, *time, request.step()); !step.ok()) return step;
  after.StepTo(*time, request.step() == v1::STEP_UNSPECIFIED ? simulation_.IsJump(*time)
                                                             : request.step() == v1::STEP_JUMP);
  return after;
}

bool Timekeeper::TakeReport(const Report& report) {
  Reading after = Present();
  after.following = true;
  after.pace.paused = report.rate == 0;
  if (!after.pace.paused) {
    after.pace.rate = report.rate;
    after.own_rate = true;
  }
  if (follower_.IsStep(after.time, reading_.pace, report.time, after.pace)) {
    if (follower_.IsJustSet(caught_up_at_)) return false;
    after.StepTo(report.time, simulation_.IsJump(report.time));
    Apply(after);
  } else {
    clock_.Steer(after.pace, report.time - after.time, caught_up_at_);
    reading_ = after;
  }
  return true;
}

// Makes `reading` the clock's, as of the moment that the simulation has reached.
void Timekeeper::Apply(const Reading& reading) {
  if (reading.generation != reading_.generation) {
    simulation_.JumpTo(reading.time);
  } else {
    simulation_.RunTo(reading.time);
  }
  reading_ = reading;
  clock_.Set(reading.time, reading.pace, caught_up_at_);
  announced_.reset();
}

}  // namespace belfry::shard
