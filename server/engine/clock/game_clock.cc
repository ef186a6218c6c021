#include "engine/clock/game_clock.h"

#include <algorithm>

namespace belfry::engine {

base::GameTime GameClock::At(base::RealTime now) const {
  return time_ + std::chrono::floor<base::GameDuration>(Gained(now));
}

void GameClock::Steer(Pace pace, base::GameDuration drift, base::RealTime now) {
  const Millis gained = Gained(now);
  const base::GameDuration whole = std::chrono::floor<base::GameDuration>(gained);
  Set(time_ + whole, pace, now);
  fraction_ = gained - whole;
  if (pace.paused) return;
  drift_ = drift;
  drift_period_ = std::max<Millis>(std::chrono::seconds(1), 2 * abs(drift_) / pace.rate);
}

GameClock::Millis GameClock::Gained(base::RealTime now) const {
  const Millis elapsed = now - since_;
  return fraction_ + elapsed * pace_.speed() + drift_ * std::min(1.0, elapsed / drift_period_);
}

}  // namespace belfry::engine
