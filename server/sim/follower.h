#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "sim/clock.h"

namespace belfry::sim {

// Judges the reports of a game whose own day-night cycle the clock follows. Reports come late,
// out of order and with jitter, and a move back is a jump, so it matters which differences are
// real.
class Follower {
 public:
  // Whether a later report of the same source has been taken. If not, this one now counts as taken.
  bool IsStale(std::string_view source, uint64_t sequence);

  // Whether the game, which reports `time` and `pace`, has really moved its clock away from ours.
  // If not, the difference is drift.
  bool IsStep(GameTime ours, Pace our_pace, GameTime time, Pace pace);

  // The time that a reported hour means. After a hitch the game's clock is far behind ours, and its
  // next hour then goes on from its last report, not from tomorrow.
  GameTime TimeOfReport(GameTime ours, GameDuration time_of_day) const;

  // The clock has been set by other means. Reports sent before that may still be on their way, so
  // for a moment one that disagrees counts as stale.
  void NoteSet(RealTime now);
  bool IsJustSet(RealTime now) const { return now < settled_at_; }

 private:
  struct Source {
    std::string name;
    uint64_t sequence;
  };

  std::deque<Source> sources_;  // The last few, since a sender's reports may outlive it.
  std::optional<GameTime> last_time_;
  RealTime settled_at_;
};

}  // namespace belfry::sim
