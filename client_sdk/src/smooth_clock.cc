#include "smooth_clock.h"

#include <algorithm>
#include <utility>

namespace belfry {
namespace {

// All in real time.
constexpr std::chrono::seconds kRunsOnFor{2};
constexpr std::chrono::seconds kMostBehind{1};
constexpr std::chrono::seconds kMostAhead{4};  // Above kRunsOnFor and what a crash loses together.
constexpr std::chrono::milliseconds kJitter{250};

// By how much the clock runs fast or slow, to make up for jitter and for more than that.
constexpr double kGentleBend = 0.05;
constexpr double kFirmBend = 0.5;

}  // namespace

bool SmoothClock::Take(const Reading& reading, RealTime now) {
  Advance(now);
  const std::optional<Reading> before = std::exchange(reading_, reading);
  stops_at_.reset();
  advanced_at_ = now;

  const Clock& clock = reading.clock;
  const Millis lead = shown_.time - clock.time - RunSince(reading, now);
  const bool jumped = before && before->clock.generation != clock.generation;
  // A reading that was held up on its way also looks as if we were ahead, and is not believed.
  const bool far_ahead = before && lead > kMostAhead * clock.rate &&
                         (reading.reconnected || before->clock.rate != clock.rate);
  const bool snap =
      !before || jumped || clock.paused || far_ahead || -lead > kMostBehind * clock.rate;
  lead_ = snap ? Millis(0) : lead;
  Advance(now);
  return jumped || (far_ahead && reading.reconnected);
}

void SmoothClock::Lose(RealTime at) {
  if (!stops_at_) stops_at_ = std::max(at + kRunsOnFor, advanced_at_);
}

void SmoothClock::Advance(RealTime now) {
  now = std::min(now, stops_at_.value_or(now));
  const Millis elapsed = now - std::exchange(advanced_at_, now);
  if (!reading_) return;

  const double rate = reading_->clock.rate;
  const Millis bend = elapsed * rate * (abs(lead_) > kJitter * rate ? kFirmBend : kGentleBend);
  lead_ -= std::clamp(lead_, -bend, bend);
  shown_ = reading_->clock;
  shown_.time += std::chrono::round<GameDuration>(RunSince(*reading_, now) + lead_);
}

SmoothClock::Millis SmoothClock::RunSince(const Reading& reading, RealTime now) {
  return reading.clock.paused ? Millis(0) : Millis(now - reading.received) * reading.clock.rate;
}

}  // namespace belfry
