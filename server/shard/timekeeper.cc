#include "shard/timekeeper.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

namespace belfry::shard {
namespace {

// How far, in real time, a followed clock may stray from what watchers expect before they are told.
constexpr std::chrono::milliseconds kUnnoticedDrift{100};

constexpr sim::GameDuration kCatchUpSlice = std::chrono::minutes(1);
constexpr std::chrono::milliseconds kLongestCatchUp{100};
constexpr std::chrono::seconds kLagWorthAWarning{5};

// In real time. A followed clock that is further ahead than this has been stepped by the game.
constexpr std::chrono::seconds kMostSlewed{2};
constexpr std::chrono::seconds kSlewPeriod{1};

void LogSetting(const ClockReading& clock, bool jumps) {
  spdlog::info("clock set: {}, rate {}{}{}", content::FormatTime(clock.time), clock.pace.rate,
               clock.pace.paused ? ", paused" : "", jumps ? ", a jump" : "");
}

}  // namespace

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
      clock_(reading_.time, reading_.pace, caught_up_at_),
      shared_(ParseSharedClock(saved.shared)) {}

void Timekeeper::CatchUp() {
  if (held_) return;
  caught_up_at_ = clocks_.monotonic();
  if (slew_due_ && caught_up_at_ >= *slew_due_) Slew();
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
  if (const std::optional<ClockReport> report = std::exchange(report_, std::nullopt)) {
    TakeReport(*report);
  }
}

absl::StatusOr<Change> Timekeeper::Prepare(const v1::SetClockRequest& request,
                                           v1::SetClockResponse& response) {
  const absl::StatusOr<ClockReading> reading =
      AfterSetting(Present(), simulation_.world(), request, response);
  if (!reading.ok()) return reading.status();
  return Change{.clock = Record(*reading), .apply = [this, after = *reading] {
                  if (after.time != simulation_.now()) follower_.NoteSet(clocks_.monotonic());
                  LogSetting(after, after.generation != reading_.generation);
                  Apply(after);
                }};
}

absl::StatusOr<v1::FollowClockResponse> Timekeeper::Follow(const v1::FollowClockRequest& request) {
  const absl::StatusOr<ClockReport> report =
      ReadReport(request, simulation_.world(), simulation_.now(), follower_);
  if (!report.ok()) return report.status();

  v1::FollowClockResponse response;
  if (follower_.IsStale(request.source(), request.sequence())) {
    response.set_stale(true);
  } else if (held_) {
    report_ = *report;
  } else {
    response.set_stale(!TakeReport(*report));
  }
  *response.mutable_clock() = Describe();
  return response;
}

SharedClock Timekeeper::Offer() const {
  if (shared_) return *shared_;
  SharedClock own = Anchored(Present(), clocks_.wall());
  *own.mutable_stamp() = FirstStamp(clocks_.wall());
  return own;
}

void Timekeeper::Restamp(const Stamp& stamp) {
  if (shared_) *shared_->mutable_stamp() = stamp;
}

Change Timekeeper::Adopt(const SharedClock& shared) {
  const ClockReading told = ReadingAt(shared, clocks_.wall());
  const bool must_jump = MustJumpTo(told);
  const bool has_run_ahead = !must_jump && shared_ && !TellTheSameTime(*shared_, shared) &&
                             simulation_.now() - told.time > simulation_.world().tuning.skip;
  const bool jumps = must_jump || has_run_ahead;
  ClockReading after = Present();
  after.pace = told.pace;
  after.own_rate = true;
  after.following = told.following;
  // From the moment of a recent jump, so that it does the same to each shard's NPCs.
  const bool is_recent =
      !has_run_ahead && !sim::IsJump(told.last_jump, told.time, simulation_.world().tuning);
  if (jumps) after.StepTo(is_recent ? told.last_jump : told.time, true);
  const bool only_drifts = slew_due_ && !jumps && told.following && !told.pace.paused &&
                           told.time - after.time < kMostSlewed * told.pace.rate;

  store::ClockRecord record = Record(after);
  record.shared = shared.SerializeAsString();
  return {.clock = std::move(record), .apply = [=, this] {
            if (jumps || !told.following) LogSetting(told, jumps);
            if (has_run_ahead) {
              spdlog::warn("this shard has run far ahead of the world's clock, and jumps back");
              ++jumps_alone_;
            }
            shared_ = shared;
            slew_due_ = caught_up_at_ = clocks_.monotonic();
            Apply(after);
            const sim::GameTime present = ReadingAt(shared, clocks_.wall()).time;
            if (!only_drifts)
              clock_.Set(std::max(present, after.time), after.pace, clocks_.monotonic());
            CatchUp();
          }};
}

sim::GameDuration Timekeeper::Drift() const {
  if (!shared_) return {};
  return clock_.At(clocks_.monotonic()) - ReadingAt(*shared_, clocks_.wall()).time;
}

// Clients see the world's count of jumps, and not those that a shard makes at its start.
v1::Clock Timekeeper::Describe() const {
  v1::Clock clock = shard::Describe(Present());
  if (shared_) clock.set_generation(shared_->generation() + jumps_alone_);
  return clock;
}

void Timekeeper::OnReload() {
  ClockReading after = Present();
  if (!after.own_rate) after.pace.rate = simulation_.world().rate;
  if (after.pace != reading_.pace) Apply(after);
}

watch::News Timekeeper::News() {
  const sim::Pace& pace = reading_.pace;
  const bool foreseen = announced_ && !DiffersNoticeably(announced_->pace(), pace) &&
                        abs(announced_->At(caught_up_at_) - simulation_.now()) <=
                            sim::GameDuration(1) + kUnnoticedDrift * pace.speed();
  if (!foreseen) {
    announced_.emplace(simulation_.now(), pace, caught_up_at_);
    ++revision_;
  }
  return {Describe(), revision_};
}

ClockReading Timekeeper::Present() const {
  ClockReading present = reading_;
  present.time = simulation_.now();
  return present;
}

store::ClockRecord Timekeeper::Record(const ClockReading& reading) const {
  return {
      .time_ms = content::ToMillis(reading.time),
      .rate = reading.own_rate ? std::optional(reading.pace.rate) : std::nullopt,
      .paused = reading.pace.paused,
      .generation = reading.generation,
      .last_jump_ms = content::ToMillis(reading.last_jump),
      .saved_at_unix_ms = clocks_.UnixMillis(),
      .shared = shared_ ? shared_->SerializeAsString() : "",
  };
}

bool Timekeeper::TakeReport(const ClockReport& report) {
  ClockReading after = Following(Present(), report);
  if (follower_.IsStep(after.time, reading_.pace, report.time, after.pace)) {
    if (follower_.IsJustSet(caught_up_at_)) return false;
    after.StepTo(report.time, after.WouldJump(report.time, simulation_.world()));
    Apply(after);
  } else {
    clock_.Steer(after.pace, report.time - after.time, caught_up_at_);
    reading_ = after;
  }
  return true;
}

// Makes `reading` the clock's, as of the moment that the simulation has reached.
void Timekeeper::Apply(const ClockReading& reading) {
  if (reading.generation != reading_.generation) {
    simulation_.JumpTo(reading.time);
  } else {
    simulation_.RunTo(reading.time);
  }
  reading_ = reading;
  clock_.Set(reading.time, reading.pace, caught_up_at_);
  announced_.reset();
}

bool Timekeeper::MustJumpTo(const ClockReading& told) const {
  const bool is_far = Present().WouldJump(told.time, simulation_.world());
  if (!shared_) return is_far;
  const bool was_down_long = !slew_due_ && is_far && told.time > simulation_.now();
  return was_down_long || told.generation != shared_->generation();
}

// The clock runs on monotonic time, and bends toward the record, whatever the wall clock does.
void Timekeeper::Slew() {
  slew_due_ = caught_up_at_ + kSlewPeriod;
  clock_.Steer(reading_.pace, -Drift(), caught_up_at_);
}

}  // namespace belfry::shard
