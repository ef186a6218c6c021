#include "unit/sim/support/reference/flags.h"

namespace belfry::reference {

bool IsFlagOn(const content::World& world, const FlagSettings& settings, content::FlagIndex flag,
              int64_t time) {
  if (const std::optional<bool>& setting = settings[flag]) return *setting;
  const content::FlagSchedule* schedule = world.ScheduleOf(flag);
  if (schedule == nullptr) return false;
  const int64_t since = ((time - schedule->from.count()) % kDay + kDay) % kDay;
  if (since >= (schedule->until - schedule->from).count()) return false;
  std::vector<bool> by_game(settings.size());
  for (size_t i = 0; i < settings.size(); ++i) by_game[i] = settings[i].value_or(false);
  return schedule->when.Holds(world.calendar.DateOf(base::FromMillis(time - since)), by_game);
}

}  // namespace belfry::reference
