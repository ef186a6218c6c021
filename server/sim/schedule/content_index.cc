#include "sim/schedule/content_index.h"

#include <algorithm>

namespace belfry::sim {

ContentIndex::ContentIndex(const World& world)
    : dependencies(world),
      has_seats_for_homes(std::ranges::any_of(world.markers, [](const auto& marker) {
        return marker.FirstSeatFor(Mode::kHome) || marker.FirstSeatFor(Mode::kSleep);
      })) {
  for (const content::Routine& routine : world.routines) AddRoutine(routine);
  for (const content::FlagSchedule& schedule : world.flag_schedules) {
    clock_opens_ways_ = clock_opens_ways_ || dependencies.OpensWays(schedule.flag);
    for (const RoutineIndex routine : dependencies.ReadersOfFlag(schedule.flag)) {
      follows_clock_[routine] = true;
    }
  }
}

bool ContentIndex::MayFollowClockFlags(const World& world, const Person& npc) const {
  bool follows = clock_opens_ways_ || follows_clock_[npc.routine()];
  const auto on_flag = [&](FlagIndex flag) { follows = follows || world.ScheduleOf(flag); };
  for (const content::Variant& variant : npc.traits().variants) {
    follows = follows || follows_clock_[variant.routine];
    InputVisitor{on_flag}.Visit(variant.when);
  }
  return follows;
}

void ContentIndex::AddRoutine(const content::Routine& routine) {
  const auto [least, most] = std::ranges::minmax(*routine.shifts);
  for (const content::Entry& entry : routine.entries) {
    earliest_start = std::min<GameDuration>(earliest_start, entry.start - entry.vary + least);
    latest_start = std::max(latest_start, entry.start + entry.vary + most);
    has_untils = has_untils || entry.until;
  }
  bool names_others = false;
  ForEachPlanOf(routine, [&](const Plan& plan) {
    const Mode mode = plan.act->mode;
    has_followers = has_followers || mode == Mode::kFollow;
    has_hops = has_hops || mode == Mode::kWander || mode == Mode::kPatrol;
    names_others = names_others || mode == Mode::kFollow || !plan.act->with.empty();
  });
  follows_clock_.push_back(names_others);
}

}  // namespace belfry::sim
