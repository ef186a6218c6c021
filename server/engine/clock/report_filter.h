#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "engine/clock/game_clock.h"

namespace belfry::engine {

// The jitter filter for a followed clock: it tells a real step of the game's own day-night cycle
// from drift and network delay. Reports come late and out of order, and taking one for a move back
// would cause a jump.
class ReportFilter {
 public:
  // Whether a later report of the same source has been taken. If not, this one now counts as taken.
  bool IsStale(std::string_view source, uint64_t sequence);

  // Whether the game, which reports `time` and `pace`, has really moved its clock away from ours.
  // If not, the difference is drift.
  bool IsStep(base::GameTime ours, Pace our_pace, base::GameTime time, Pace pace);

  // The time that a reported hour means. After a hitch the game's clock is far behind ours, and its
  // next hour then goes on from its last report, not from tomorrow.
  base::GameTime TimeOfReport(base::GameTime ours, base::GameDuration time_of_day) const;

  // The clock has been set by other means. Reports sent before that may still be on their way, so
  // for a moment one that disagrees counts as stale.
  void NoteSet(base::RealTime now);
  bool IsJustSet(base::RealTime now) const { return now < settled_at_; }

 private:
  struct Source {
    std::string name;
    uint64_t sequence;
  };

  std::deque<Source>
      sources_;  // The last few, since reports may still arrive from a sender that has gone.
  std::optional<base::GameTime> last_time_;
  base::RealTime settled_at_;
};

}  // namespace belfry::engine
