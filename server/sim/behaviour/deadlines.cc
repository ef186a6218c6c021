#include "sim/behaviour/deadlines.h"

#include <algorithm>

#include "sim/behaviour/excuses.h"
#include "sim/spots/formation.h"

namespace belfry::sim {

GameTime DeadlineFor(const SimState& state, NpcIndex index, const Decision& decision,
                     const Trip& trip, bool is_hop) {
  const Appointment& due = decision.appointment;
  const Npc& npc = state.npcs[index];
  const GameTime arrival = state.now + trip.time;
  const bool keeps_its_place =
      is_hop ||
      (decision.following && trip.way.length <= 2 * CompanyDistance(decision.following->offset));
  if (arrival > due.hurry_after && !keeps_its_place) return kLongAgo;
  if (arrival <= due.start) return due.start;
  if (keeps_its_place || IsExcusedFor(state, index, due.start)) return arrival;
  if (npc.driver != Driver::kTimetable || !state.context.has_untils()) return due.start;

  const Timetable timetable(state.context, index);
  const GameTime left = timetable.UntilBefore(decision.task_start);
  if (left == kNever) return due.start;
  const GameDuration from_place =
      timetable.planner().WalkingTime(npc.place, due.stop.spot, state.closure());
  return std::max(due.start, left + std::max(trip.time, from_place));
}

}  // namespace belfry::sim
