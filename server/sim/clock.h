#pragma once

#include "sim/types.h"

namespace belfry::sim {

// How the clock runs. A paused clock keeps the rate that it will resume at.
struct Pace {
  double rate = 60;  // Game seconds a real second.
  bool paused = false;

  bool operator==(const Pace&) const = default;
  double speed() const { return paused ? 0 : rate; }
};

// Game time as a function of monotonic real time. It only goes back when it is Set back.
class Clock {
 public:
  Clock(GameTime time, Pace pace, RealTime now) : time_(time), since_(now), pace_(pace) {}

  GameTime At(RealTime now) const;
  const Pace& pace() const { return pace_; }

  void Set(GameTime time, Pace pace, RealTime now) { *this = Clock(time, pace, now); }

  // Goes on from the present time at a new pace, and gains `drift` (or loses it, if negative)
  // gradually, by running up to half as fast again or half as slow.
  void Steer(Pace pace, GameDuration drift, RealTime now);

 private:
  using Millis = std::chrono::duration<double, std::milli>;

  Millis Gained(RealTime now) const;

  GameTime time_;
  Millis fraction_{};  // Kept, or steering every frame would round the clock's speed down.
  RealTime since_;
  Pace pace_;
  Millis drift_{};
  Millis drift_period_{1};  // Real.
};

// Whether one step of the clock places the NPCs, instead of letting the time pass.
inline bool IsJump(GameTime from, GameTime to, const content::Tuning& tuning) {
  return to < from || to - from > tuning.skip;
}

// The time that an hour of the day means: the next time it comes round, so that 23.9 to 0.1 is a
// fifth of an hour, except that one up to an hour behind the clock is a move back.
GameTime TimeOfHour(GameTime now, GameDuration time_of_day);

}  // namespace belfry::sim
