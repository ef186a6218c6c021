#pragma once

#include "sim/schedule/schedule_context.h"

// Whether there is an open way to a spot, and how long the walk takes.
namespace belfry::sim {

// How long a walk takes at normal speed, and which way it goes.
struct Trip {
  GameDuration time{};
  Way way;
  bool cut_off = false;  // See IsCutOff. It then has no time and no way.
};

inline bool HasWay(const ScheduleContext& context, const Origin& from, const Spot& to,
                   Closure closure) {
  return from.point == to.point || context.router().HasWay(from, to, closure);
}

// Whether an NPC is put on its spot: its space has no level, and no way out even if all are open.
bool HasNoWayOut(const ScheduleContext& context, const Origin& from, const Spot& to);

// Whether an NPC has to wait for a way to open.
bool IsCutOff(const ScheduleContext& context, const Origin& from, const Spot& to, Closure closure);

GameDuration TimeAtSpeed(int64_t length_mm, int64_t mm_per_minute);

// The time of a walk from one spot to another for an NPC with no walking speed.
GameDuration TravelTimeWithinMarker(const content::Traits& traits);
GameDuration TravelTime(const content::Traits& traits, const Spot& from, const Spot& to);

}  // namespace belfry::sim
