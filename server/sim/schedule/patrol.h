#pragma once

#include <vector>

#include "sim/schedule/planner.h"

namespace belfry::sim {

// The stops of one NPC's patrol, numbered from 0 at the task's start and on through every round.
class Patrol {
 public:
  // It visits only the stops from which it can still reach `next`, the spot of its next real entry,
  // on time, or else those that start by the task's `until`. It waits at the last.
  Patrol(const Planner& planner, const Plan& plan, const Task& task, const Spot& next);

  int64_t NumberAt(GameTime time, EntryLookup lookup) const;
  int64_t last() const { return last_; }

  const Stop& StopOf(int64_t number) const { return stops_[number % std::ssize(stops_)]; }
  GameTime StartOf(int64_t number) const;

  // When the stop after this one falls due. Never, for the last.
  GameTime SetOffFrom(int64_t number) const;

 private:
  int64_t InForceAt(GameTime time) const;

  std::vector<GameDuration> waits_;
  std::vector<Stop> stops_;
  std::vector<GameTime> starts_;  // In the first round.
  GameDuration round_{};
  int64_t last_ = 0;
};

}  // namespace belfry::sim
