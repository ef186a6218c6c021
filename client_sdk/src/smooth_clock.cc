#include "smooth_clock.h"

#include <algorithm>
#include <utility>

namespace belfry {
namespace {

// All in real time.
constexpr std::chrono::seconds kMaxExtrapolation{2};
constexpr std::chrono::seconds kMaxBehind{1};
constexpr std::chrono::seconds kMaxAhead{4};  // Above kMaxExtrapolation plus a crash's loss.
constexpr std::chrono::milliseconds kJitter{250};

// Slew rates, as fractions of the clock's rate: for an error within kJitter, and for a larger one.
constexpr double kSlowSlew = 0.05;
constexpr double kFastSlew = 0.5;

}  // namespace

bool SmoothClock::Take(const Reading& reading, RealTime now) {
  Advance(now);
  const std::optional<Reading> before = std::exchange(reading_, reading);
  stops_at_.reset();
  advanced_at_ = now;

  const Clock& clock = reading.clock;
  const Millis lead = shown_.time - clock.time - RunSince(reading, now);
  const bool jumped = before && before->clock.generation != clock.generation;
  // A delayed reading also makes us look ahead, so snap back only on a reconnect or a change of
  // rate.
  const bool far_ahead = before && lead > kMaxAhead * clock.rate &&
                         (reading.reconnected || before->clock.rate != clock.rate);
  const bool snap =
      !before || jumped || clock.paused || far_ahead || -lead > kMaxBehind * clock.rate;
  lead_ = snap ? Millis(0) : lead;
  Advance(now);
  return jumped || (far_ahead && reading.reconnected);
}

void SmoothClock::Lose(RealTime at) {
  if (!stops_at_) stops_at_ = std::max(at + kMaxExtrapolation, advanced_at_);
}

void SmoothClock::Advance(RealTime now) {
  now = std::min(now, stops_at_.value_or(now));
  const Millis elapsed = now - std::exchange(advanced_at_, now);
  if (!reading_) return;

  const double rate = reading_->clock.rate;
  const Millis slew = elapsed * rate * (abs(lead_) > kJitter * rate ? kFastSlew : kSlowSlew);
  lead_ -= std::clamp(lead_, -slew, slew);
  shown_ = reading_->clock;
  shown_.time += std::chrono::round<GameDuration>(RunSince(*reading_, now) + lead_);
}

SmoothClock::Millis SmoothClock::RunSince(const Reading& reading, RealTime now) {
  return reading.clock.paused ? Millis(0) : Millis(now - reading.received) * reading.clock.rate;
}

}  // namespace belfry
