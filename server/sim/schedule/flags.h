#pragma once

#include <absl/container/flat_hash_set.h>

#include <span>
#include <vector>

#include "sim/state/directions.h"

namespace belfry::sim {

// The values of one world's flags. One with a schedule is a pure function of the time, unless the
// game has overridden it.
class Flags {
 public:
  Flags() = default;
  // `world` must outlive this.
  Flags(const World& world, const Directions& directions, GameTime time);

  const std::vector<bool>& values() const { return values_; }
  bool IsOverridden(FlagIndex flag) const { return overridden_.contains(flag); }

  GameTime time() const { return time_; }

  // No flag changes by itself before this time.
  GameTime next_change() const { return next_change_; }

  // These return the flags that have toggled, in order.
  std::vector<FlagIndex> Change(std::span<const FlagChange> changes);
  std::vector<FlagIndex> SetClock(GameTime time);

 private:
  bool IsScheduledOn(const content::FlagSchedule& schedule) const;

  const World* world_ = nullptr;
  std::vector<bool> values_;
  absl::flat_hash_set<FlagIndex> overridden_;
  GameTime time_;
  GameTime next_change_ = kNever;
};

}  // namespace belfry::sim
