#include "sim/schedule/closure_cache.h"

#include <algorithm>

namespace belfry::sim {
namespace {

constexpr GameDuration kWayChangeHorizon = 7 * base::kDay;

bool DependsOnDate(const content::Closable& way) {
  return way.when.seasons != 0 || way.when.weekdays != 0 || !way.when.days.empty() ||
         !way.when.chance.is_certain();
}

}  // namespace

ClosureCache::ClosureCache(const World& world)
    : has_closables_(!world.closables.empty()),
      follows_calendar_(std::ranges::any_of(world.closables, DependsOnDate)) {}

GameTime ClosureCache::NextChange(const Inputs& inputs, GameTime time) {
  const Day today = DayOf(inputs, time);
  if (today.next_change) return *today.next_change;
  GameTime midnight = today.midnight + base::kDay;
  while (midnight < today.midnight + kWayChangeHorizon && At(inputs, midnight) == today.closure) {
    midnight += base::kDay;
  }
  DayOf(inputs, time).next_change = midnight;
  return midnight;
}

ClosureCache::Day& ClosureCache::DayOf(const Inputs& inputs, GameTime time) {
  const GameTime midnight = follows_calendar_ ? base::MidnightBefore(time) : GameTime();
  Day& day = days_[static_cast<uint64_t>(midnight.time_since_epoch() / base::kDay) % days_.size()];
  if (day.midnight == midnight) return day;
  const content::Date date = inputs.world.calendar.DateOf(midnight);
  std::vector<content::ClosableIndex> closed;
  for (content::ClosableIndex way = 0; way < inputs.world.closables.size(); ++way) {
    if (!inputs.world.closables[way].when.Holds(date, inputs.flags)) closed.push_back(way);
  }
  return day = {.midnight = midnight, .closure = inputs.router.ClosureOf(closed)};
}

}  // namespace belfry::sim
