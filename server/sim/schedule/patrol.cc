#include "sim/schedule/patrol.h"

#include <algorithm>
#include <limits>

namespace belfry::sim {

Patrol::Patrol(const Planner& planner, const Plan& plan, const Task& task, const Spot& next)
    : stops_(planner.StopsOf(plan, task, &waits_)) {
  const int64_t count = std::ssize(stops_);
  const Closure closure = planner.AccessFor(task).at_start;
  for (int64_t i = 0; i < count; ++i) {
    starts_.push_back(task.start + round_);
    round_ += waits_[i] + planner.WalkingTime(StopOf(i).spot, StopOf(i + 1).spot, closure);
  }
  // A patrol whose round takes less than a second for each stop stays at its first. It would
  // otherwise flood the simulation with events.
  if (count == 1 || round_ < count * std::chrono::seconds(1)) return;
  if (task.end == kNever) {
    last_ = std::numeric_limits<int64_t>::max();
    return;
  }
  for (int64_t i = 0; i < count; ++i) {
    const GameTime latest = task.until != kNever
                                ? task.until
                                : task.end - planner.WalkingTime(StopOf(i).spot, next, closure);
    const GameDuration spare = latest - starts_[i];
    if (spare >= GameDuration(0)) last_ = std::max(last_, i + count * (spare / round_));
  }
}

int64_t Patrol::InForceAt(GameTime time) const {
  if (last_ == 0 || time < starts_.front()) return 0;
  const int64_t rounds = (time - starts_.front()) / round_;
  const int64_t started =
      std::ranges::upper_bound(starts_, time - rounds * round_) - starts_.begin();
  return std::min(last_, rounds * std::ssize(stops_) + started - 1);
}

int64_t Patrol::NumberAt(GameTime time, EntryLookup lookup) const {
  const int64_t in_force = InForceAt(time);
  return lookup == EntryLookup::kDue && time >= SetOffFrom(in_force) ? in_force + 1 : in_force;
}

GameTime Patrol::StartOf(int64_t number) const {
  return starts_[number % std::ssize(stops_)] + number / std::ssize(stops_) * round_;
}

GameTime Patrol::SetOffFrom(int64_t number) const {
  return number == last_ ? kNever : StartOf(number) + waits_[number % std::ssize(stops_)];
}

}  // namespace belfry::sim
