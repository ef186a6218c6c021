#include "sim/schedule/flags.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/sorted_set.h"

namespace belfry::sim {
namespace {

// The first time after `time` that is `offset` after some midnight.
GameTime NextTimeOfDay(GameTime time, GameDuration offset) {
  return base::MidnightBefore(time - offset) + base::kDay + offset;
}

}  // namespace

Flags::Flags(const World& world, const Directions& directions, GameTime time)
    : world_(&world), values_(world.flags.size()), time_(time) {
  std::vector<FlagChange> changes;
  changes.reserve(directions.flags_on.size() + directions.flags_off.size());
  for (const FlagIndex flag : directions.flags_on) changes.push_back({flag, true});
  for (const FlagIndex flag : directions.flags_off) changes.push_back({flag, false});
  Change(changes);
}

std::vector<FlagIndex> Flags::Change(std::span<const FlagChange> changes) {
  std::vector<FlagIndex> toggled;
  for (const auto& [flag, on] : changes) {
    if (world_->ScheduleOf(flag) != nullptr) {
      if (!on.has_value()) {
        overridden_.erase(flag);
        continue;
      }
      overridden_.insert(flag);
    }
    if (values_[flag] != on.value_or(false)) toggled.push_back(flag);
    values_[flag] = on.value_or(false);
  }
  std::ranges::copy(SetClock(time_), std::back_inserter(toggled));
  return base::SortedSet(std::move(toggled));
}

std::vector<FlagIndex> Flags::SetClock(GameTime time) {
  time_ = time;
  next_change_ = kNever;
  std::vector<FlagIndex> toggled;
  for (const content::FlagSchedule& schedule : world_->flag_schedules) {
    if (IsOverridden(schedule.flag)) continue;
    const bool on = IsScheduledOn(schedule);
    if (values_[schedule.flag] != on) toggled.push_back(schedule.flag);
    values_[schedule.flag] = on;
    next_change_ = std::min(
        {next_change_, NextTimeOfDay(time, schedule.from), NextTimeOfDay(time, schedule.until)});
  }
  return toggled;
}

// Its `when` is for the day on which it last came round.
bool Flags::IsScheduledOn(const content::FlagSchedule& schedule) const {
  const GameTime midnight = base::MidnightBefore(time_ - schedule.from);
  return time_ < midnight + schedule.until &&
         schedule.when.Holds(world_->calendar.DateOf(midnight), values_);
}

}  // namespace belfry::sim
