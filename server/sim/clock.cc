#include "sim/clock.h"

#include <algorithm>

namespace belfry::sim {

GameTime Clock::At(RealTime now) const {
  return time_ + std::chrono::floor<GameDuration>(Gained(now));
}

void Clock::Steer(Pace pace, GameDuration drift, RealTime now) {
  const Millis gained = Gained(now);
  const GameDuration whole = std::chrono::floor<GameDuration>(gained);
  Set(time_ + whole, pace, now);
  fraction_ = gained - whole;
  if (pace.paused) return;
  drift_ = drift;
  drift_period_ = std::max<Millis>(std::chrono::seconds(1), 2 * abs(drift_) / pace.rate);
}

Clock::Millis Clock::Gained(RealTime now) const {
  const Millis elapsed = now - since_;
  return fraction_ + elapsed * pace_.speed() + drift_ * std::min(1.0, elapsed / drift_period_);
}

GameTime TimeOfHour(GameTime now, GameDuration time_of_day) {
  const GameTime earliest = now - std::chrono::hours(1);
  const GameTime time = content::MidnightBefore(earliest) + time_of_day % content::kDay;
  return time < earliest ? time + content::kDay : time;
}

}  // namespace belfry::sim
