#include "engine/clock/shard_clock.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "sim/behaviour/jump.h"

namespace belfry::engine {
namespace {

// How far, in real time, a followed clock may drift from what watchers expect before they are
// told.
constexpr std::chrono::milliseconds kUnnoticedDrift{100};

constexpr size_t kEventsPerSlice = 250;
constexpr std::chrono::milliseconds kLongestCatchUp{10};
constexpr std::chrono::seconds kLagWorthAWarning{5};

// In real time. A followed clock that is further ahead than this has been stepped by the game.
constexpr std::chrono::seconds kMostSlewed{2};
constexpr std::chrono::seconds kSlewPeriod{1};

}  // namespace

void LogSetting(const ClockReading& clock, bool jumps) {
  spdlog::info("clock set: {}, rate {}{}{}", base::FormatTime(clock.time), clock.pace.rate,
               clock.pace.paused ? ", paused" : "", jumps ? ", a jump" : "");
}

ShardClock::ShardClock(Parts parts, const store::ClockRecord& saved)
    : simulation_(parts.simulation),
      clocks_(parts.clocks),
      loop_(parts.loop),
      tasks_(parts.tasks),
      operations_(parts.operations),
      on_lag_(std::move(parts.on_lag)),
      reading_{
          .time = simulation_.now(),
          .pace = {saved.rate.value_or(simulation_.world().rate), saved.paused},
          .own_rate = saved.rate.has_value(),
          .following = false,
          .generation = saved.generation,
          .last_jump = base::FromMillis(saved.last_jump_ms),
      },
      caught_up_at_(clocks_.monotonic()),
      clock_(reading_.time, reading_.pace, caught_up_at_),
      shared_(ParseSharedClock(saved.shared)) {}

void ShardClock::CatchUp() {
  if (!continuing_) RunFor(behind_ ? base::RealDuration(0) : kLongestCatchUp);
}

Change ShardClock::ChangeTo(ClockReading after) {
  const bool jumps = after.generation != reading_.generation;
  // Time may have passed while a followed clock's step waited for its turn.
  if (!jumps) after.time = std::max(after.time, simulation_.now());
  return {.clock = Record(after),
          .operation = jumps ? sim::Jumping(after.time) : sim::PassingTime(after.time),
          .after = [this, after] { Adjust(after); }};
}

void ShardClock::Steer(const ClockReading& reading, base::GameTime target) {
  clock_.Steer(reading.pace, target - reading.time, caught_up_at_);
  reading_ = reading;
}

SharedClock ShardClock::Offer() const {
  if (shared_) return *shared_;
  SharedClock own = Anchored(Present(), clocks_.wall());
  *own.mutable_stamp() = FirstStamp(clocks_.wall());
  return own;
}

void ShardClock::Restamp(const Stamp& stamp) {
  if (shared_) *shared_->mutable_stamp() = stamp;
}

Change ShardClock::Adopt(const SharedClock& shared) {
  const ClockReading target = ReadingAt(shared, clocks_.wall());
  const bool must_jump = MustJumpTo(target, shared.stamp());
  const bool has_run_ahead = !must_jump && shared_ && !TellTheSameTime(*shared_, shared) &&
                             simulation_.now() - target.time > simulation_.world().tuning.skip;
  const bool jumps = must_jump || has_run_ahead;
  ClockReading after = Present();
  after.pace = target.pace;
  after.own_rate = true;
  after.following = target.following;
  // Jump to the time of a recent shared jump and run on from there, so that every shard's NPCs do
  // the same.
  const bool is_recent =
      !has_run_ahead && !sim::IsJump(target.last_jump, target.time, simulation_.world().tuning);
  if (jumps) after.StepTo(is_recent ? target.last_jump : target.time, true);
  const bool only_drifts = slew_due_ && !jumps && target.following && !target.pace.paused &&
                           target.time - after.time < kMostSlewed * target.pace.rate;

  Change change = ChangeTo(after);
  change.clock = Record(after);
  change.clock->shared = shared.SerializeAsString();
  change.after = [=, this] {
    if (jumps || !target.following) LogSetting(target, jumps);
    if (has_run_ahead) {
      spdlog::warn("this shard has run far ahead of the world's clock, and jumps back");
      ++local_jumps_;
    }
    shared_ = shared;
    slew_due_ = caught_up_at_ = clocks_.monotonic();
    Adjust(after);
    const base::GameTime present = ReadingAt(shared, clocks_.wall()).time;
    if (!only_drifts) clock_.Set(std::max(present, after.time), after.pace, clocks_.monotonic());
  };
  return change;
}

base::GameDuration ShardClock::Drift() const {
  if (!shared_) return {};
  return clock_.At(clocks_.monotonic()) - ReadingAt(*shared_, clocks_.wall()).time;
}

// Clients see the shared clock's generation, which does not count a shard's jump at start-up.
v1::Clock ShardClock::Encode() const {
  v1::Clock clock = engine::Encode(Present());
  if (shared_) clock.set_generation(shared_->generation() + local_jumps_);
  return clock;
}

void ShardClock::OnReload() {
  ClockReading after = Present();
  if (!after.own_rate) after.pace.rate = simulation_.world().rate;
  if (after.pace != reading_.pace) Adjust(after);
}

watch::WorldUpdate ShardClock::NextUpdate() {
  const Pace& pace = reading_.pace;
  const bool predictable = announced_ && !DiffersNoticeably(announced_->pace(), pace) &&
                           abs(announced_->At(caught_up_at_) - simulation_.now()) <=
                               base::GameDuration(1) + kUnnoticedDrift * pace.speed();
  if (!predictable) {
    announced_.emplace(simulation_.now(), pace, caught_up_at_);
    ++revision_;
  }
  return {Encode(), revision_};
}

ClockReading ShardClock::Present() const {
  ClockReading present = reading_;
  present.time = simulation_.now();
  return present;
}

store::ClockRecord ShardClock::Record(const ClockReading& reading) const {
  return {
      .time_ms = base::ToMillis(reading.time),
      .rate = reading.own_rate ? std::optional(reading.pace.rate) : std::nullopt,
      .paused = reading.pace.paused,
      .generation = reading.generation,
      .last_jump_ms = base::ToMillis(reading.last_jump),
      .saved_at_unix_ms = clocks_.UnixMillis(),
      .shared = shared_ ? shared_->SerializeAsString() : "",
  };
}

// The simulation is at the time of `reading`.
void ShardClock::Adjust(const ClockReading& reading) {
  reading_ = reading;
  clock_.Set(reading.time, reading.pace, caught_up_at_);
  announced_.reset();
}

// It does at least one slice.
void ShardClock::RunFor(base::RealDuration budget) {
  if (held() || stopped_) return;
  caught_up_at_ = clocks_.monotonic();
  if (slew_due_ && caught_up_at_ >= *slew_due_) Slew();
  const base::GameTime present = clock_.At(caught_up_at_);
  while (simulation_.now() < present) {
    const base::GameTime end = EndOfSlice(present);
    if (sim::IsLargeStep(simulation_.state(), end, operations_.MostInPlace())) {
      return Continue([this] { tasks_.Post([this] { TakeLargeStep(); }); });
    }
    simulation_.RunTo(end);
    if (clocks_.monotonic() > caught_up_at_ + budget) break;
  }
  behind_ = simulation_.now() < present;
  const bool is_far_behind = present - simulation_.now() > kLagWorthAWarning * reading_.pace.rate;
  if (is_far_behind && !has_warned_) {
    spdlog::warn("the world has fallen behind its clock; lower the rate");
  }
  has_warned_ = is_far_behind;
  if (!behind_) return;
  on_lag_();
  Continue([this] { CatchUp(); });
}

// The step is queued behind the calls that have come meanwhile.
void ShardClock::Continue(std::function<void()> step) {
  continuing_ = true;
  loop_.Post([this, step = std::move(step)] {
    continuing_ = false;
    step();
  });
}

// The clock may have been set since the step was found to be large.
void ShardClock::TakeLargeStep() {
  const base::GameTime present = clock_.At(clocks_.monotonic());
  if (stopped_ || present <= simulation_.now()) return;
  operations_.Apply(sim::PassingTime(EndOfSlice(present)), [] {});
}

base::GameTime ShardClock::EndOfSlice(base::GameTime present) const {
  const size_t events = std::min(kEventsPerSlice, operations_.MostInPlace() / 4);
  return sim::EndOfSlice(simulation_.state(), present, events);
}

bool ShardClock::MustJumpTo(const ClockReading& target, const Stamp& stamp) const {
  const bool is_far = Present().WouldJump(target.time, simulation_.world());
  if (!shared_) return is_far;
  // The generations of two histories may be equal by chance.
  const bool has_missed_time = !slew_due_ || !HaveOneHistory(shared_->stamp(), stamp);
  return (has_missed_time && is_far && target.time > simulation_.now()) ||
         target.generation != shared_->generation();
}

// The clock runs on monotonic time and slews toward the shared record, so a step of the wall clock
// is never a step of the game's.
void ShardClock::Slew() {
  slew_due_ = caught_up_at_ + kSlewPeriod;
  clock_.Steer(reading_.pace, -Drift(), caught_up_at_);
}

}  // namespace belfry::engine
