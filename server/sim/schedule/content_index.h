#pragma once

#include <vector>

#include "sim/schedule/dependency_index.h"
#include "sim/spots/wander_area.h"

namespace belfry::sim {

// What timetables need to know that follows from the content alone. Making one reads the whole
// world, and may be done on any thread.
struct ContentIndex {
  explicit ContentIndex(const World& world);

  // Whether the NPC's timetable may change when the clock sets a flag. It errs toward true.
  bool MayFollowClockFlags(const World& world, const Person& npc) const;

  DependencyIndex dependencies;
  bool has_untils = false;
  bool has_followers = false;
  bool has_hops = false;  // Of wanderers, or between the stops of patrols.
  bool has_seats_for_homes = false;

  // No entry starts outside these times from its day's midnight.
  GameDuration earliest_start{};
  GameDuration latest_start{};

  WanderAreas wander_areas;

 private:
  void AddRoutine(const content::Routine& routine);

  bool clock_opens_ways_ = false;
  std::vector<bool> follows_clock_;  // By routine.
};

}  // namespace belfry::sim
