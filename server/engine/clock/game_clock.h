#pragma once

#include "base/time.h"

namespace belfry::engine {

// How the clock runs. A paused clock keeps the rate that it will resume at.
struct Pace {
  double rate = 60;  // Game seconds a real second.
  bool paused = false;

  bool operator==(const Pace&) const = default;
  double speed() const { return paused ? 0 : rate; }
};

// Game time as a function of monotonic real time. It only goes back when it is Set back.
class GameClock {
 public:
  GameClock(base::GameTime time, Pace pace, base::RealTime now)
      : time_(time), since_(now), pace_(pace) {}

  base::GameTime At(base::RealTime now) const;
  const Pace& pace() const { return pace_; }

  void Set(base::GameTime time, Pace pace, base::RealTime now) {
    *this = GameClock(time, pace, now);
  }

  // Goes on from the present time at a new pace, and gains `drift` (or loses it, if negative)
  // gradually (slewing), by running up to half as fast again or half as slow.
  void Steer(Pace pace, base::GameDuration drift, base::RealTime now);

 private:
  using Millis = std::chrono::duration<double, std::milli>;

  Millis Gained(base::RealTime now) const;

  base::GameTime time_;
  Millis fraction_{};  // Without it, steering every frame would round the speed down.
  base::RealTime since_;
  Pace pace_;
  Millis drift_{};
  Millis drift_period_{1};  // Real.
};

}  // namespace belfry::engine
