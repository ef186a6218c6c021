#pragma once

#include <optional>

#include "sim/schedule/timetable.h"

// Where leaders are if they keep their timetables, which is all that set-off times can know.
namespace belfry::sim {

// Where the leader of `follower` is at `time`, or is bound for. A wanderer counts as being on its
// own spot. Unset if it is away, or if it follows `follower`.
std::optional<Stop> TimetabledStopOf(NpcIndex leader, const Planner& follower, GameTime time);

// When the leader leaves the marker `from` for its first entry that is written for `start` or
// later. Never, if it leaves from elsewhere or at an `until`.
GameTime SetOffTimeOfLeader(NpcIndex leader, const Planner& follower, MarkerIndex from,
                            GameTime start);

// When to leave a task in which the NPC may follow, so as to be at `next` when the task ends. It
// goes with its leader to the last spot from which it can do so without hurrying. Unset if it has
// no leader when the task begins, nor when it ends.
std::optional<GameTime> SetOffTimeFromLeader(const Planner& planner, const Slot& slot,
                                             const Spot& next);

}  // namespace belfry::sim
