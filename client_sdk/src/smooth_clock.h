#pragma once

#include <chrono>
#include <optional>

#include "belfry/types.h"

namespace belfry {

// Clock smoothing: extrapolates the shard's clock between readings, and slews toward each new
// reading instead of stepping, so that network jitter does not show in NPCs' movement.
class SmoothClock {
 public:
  using RealTime = std::chrono::steady_clock::time_point;

  struct Reading {
    Clock clock;
    RealTime received;
    bool reconnected = false;  // It is the first of a new stream.
  };

  // Returns whether the clock has jumped, or had to be put back after a reconnection.
  bool Take(const Reading& reading, RealTime now);

  // Reports a disconnection. The clock extrapolates briefly, then stops until the next reading.
  void Lose(RealTime at);

  // Advances shown(). `now` must not decrease.
  void Advance(RealTime now);

  const Clock& shown() const { return shown_; }

 private:
  using Millis = std::chrono::duration<double, std::milli>;

  // How far the shard's clock has run by `now`.
  static Millis RunSince(const Reading& reading, RealTime now);

  std::optional<Reading> reading_;
  std::optional<RealTime> stops_at_;
  RealTime advanced_at_;
  Millis lead_{};  // The shown time minus the shard's. It is slewed to zero.
  Clock shown_;
};

}  // namespace belfry
