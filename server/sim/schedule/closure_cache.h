#pragma once

#include <array>
#include <optional>
#include <vector>

#include "nav/router.h"
#include "sim/types.h"

namespace belfry::sim {

// Which ways are closed on each day, for one world and one setting of its flags. Call Clear
// when a flag changes.
class ClosureCache {
 public:
  // What the cache is filled from.
  struct Inputs {
    const World& world;
    const std::vector<bool>& flags;
    nav::Router& router;
  };

  ClosureCache() = default;
  explicit ClosureCache(const World& world);

  bool has_closables() const { return has_closables_; }
  bool follows_calendar() const { return follows_calendar_; }

  void Clear() { days_ = {}; }

  Closure At(const Inputs& inputs, GameTime time) { return DayOf(inputs, time).closure; }

  // The first midnight after `time` at which a way opens or closes, or else one a week ahead.
  GameTime NextChange(const Inputs& inputs, GameTime time);

 private:
  struct Day {
    GameTime midnight = kNever;
    Closure closure{};
    std::optional<GameTime> next_change;
  };

  Day& DayOf(const Inputs& inputs, GameTime time);

  bool has_closables_ = false;
  bool follows_calendar_ = false;
  std::array<Day, 16> days_;  // Direct-mapped.
};

}  // namespace belfry::sim
