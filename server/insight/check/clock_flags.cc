#include "insight/check/clock_flags.h"

#include <algorithm>

namespace belfry::insight {

ClockFlags::ClockFlags(const content::World& world, const std::set<content::FlagIndex>& flags,
                       const std::set<content::FlagIndex>& on)
    : calendar_(&world.calendar) {
  for (const content::FlagIndex flag : flags) {
    if (const content::FlagSchedule* schedule = world.ScheduleOf(flag)) {
      settings_.push_back({schedule, on.contains(flag)});
    }
  }
}

// It is enough to try the start, and each time at which one of them changes.
bool ClockFlags::ArePossibleDuring(base::GameTime from, base::GameTime until) const {
  const auto are_possible_at = [&](base::GameTime time) {
    return std::ranges::all_of(settings_,
                               [&](const Setting& each) { return IsPossibleAt(each, time); });
  };
  if (are_possible_at(from)) return true;
  for (const Setting& setting : settings_) {
    for (const base::GameDuration offset : {setting.schedule->from, setting.schedule->until}) {
      for (base::GameTime time = base::MidnightBefore(from - offset) + offset + base::kDay;
           time < until; time += base::kDay) {
        if (are_possible_at(time)) return true;
      }
    }
  }
  return false;
}

bool ClockFlags::IsPossibleAt(const Setting& setting, base::GameTime time) const {
  const content::Condition& when = setting.schedule->when;
  const base::GameTime midnight = base::MidnightBefore(time - setting.schedule->from);
  const content::Condition of_calendar{
      .seasons = when.seasons, .weekdays = when.weekdays, .days = when.days};
  const bool may_be_on = time < midnight + setting.schedule->until && when.chance.millionths > 0 &&
                         of_calendar.Holds(calendar_->DateOf(midnight), {});
  return setting.on ? may_be_on : !may_be_on || when != of_calendar;
}

}  // namespace belfry::insight
