#pragma once

#include <chrono>
#include <optional>

#include "belfry/types.h"

namespace belfry {

// The shard's clock as a game should show it: running between the shard's readings, and bending to
// each new one instead of stepping, so that network jitter never makes a walker twitch.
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

  // The shard was lost at this time. The clock runs on a little, then waits for the next reading.
  void Lose(RealTime at);

  // Moves shown() on. `now` must not go back.
  void Advance(RealTime now);

  const Clock& shown() const { return shown_; }

 private:
  using Millis = std::chrono::duration<double, std::milli>;

  // How far the shard's clock has run by `now`.
  static Millis RunSince(const Reading& reading, RealTime now);

  std::optional<Reading> reading_;
  std::optional<RealTime> stops_at_;
  RealTime advanced_at_;
  Millis lead_{};  // Of the shown time over the shard's. It shrinks to nothing.
  Clock shown_;
};

}  // namespace belfry
