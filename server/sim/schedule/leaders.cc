#include "sim/schedule/leaders.h"

#include <algorithm>

#include "sim/schedule/patrol.h"

namespace belfry::sim {
namespace {

// A leader on patrol may have any number of stops within the walk to a follower's next entry.
constexpr int kMostStopsTried = 32;

// What an NPC's timetable has it do at some time.
struct Whereabouts {
  Choice choice;   // With the stop that it has come to.
  GameTime since;  // When it was due there.
};

Whereabouts WhereaboutsOf(const Planner& planner, GameTime time, EntryLookup lookup);

std::optional<Stop> UnlessAway(const Whereabouts& leader, GameTime time) {
  if (leader.choice.plan->act->mode == Mode::kAway && leader.since <= time) return std::nullopt;
  return leader.choice.stop;
}

// The choice for a task with the leaders where they are at `time`.
Whereabouts WhereaboutsIn(const Planner& planner, const Task& task, GameTime time,
                          EntryLookup lookup) {
  GameTime since = task.start;
  const Choice choice = planner.Choose(
      task, Planner::EverySeatFree{planner}, [&](NpcIndex npc, const Plan&) -> std::optional<Stop> {
        const std::optional<Planner> leader = planner.OfLeader(npc);
        if (!leader) return std::nullopt;
        const Whereabouts found = WhereaboutsOf(*leader, time, lookup);
        since = std::max(since, found.since);
        return UnlessAway(found, time);
      });
  return {choice, since};
}

// It recurses once for each leader in a chain, where Timetable::SlotAt would several times.
Whereabouts WhereaboutsOf(const Planner& planner, GameTime time, EntryLookup lookup) {
  const Timetable timetable(planner);
  const Occurrence in_force = timetable.agenda().InForceAt(time);
  const Occurrence next = timetable.agenda().After(in_force);
  const Task task = TaskOf(in_force, next);
  Whereabouts found = MayFollow(task) ? WhereaboutsIn(planner, task, time, lookup)
                                      : Whereabouts{timetable.FirstChoiceOf(in_force), task.start};
  const bool has_left = time >= task.until;
  if (!has_left &&
      (found.choice.leader || (lookup == EntryLookup::kInForce && !found.choice.is_patrol))) {
    return found;
  }
  const Choice next_choice = timetable.FirstChoiceOf(next);
  if (found.choice.is_patrol) {
    const Patrol patrol(planner, *found.choice.plan, task, next_choice.stop.spot);
    const int64_t number = patrol.NumberAt(time, lookup);
    found.choice.stop = patrol.StopOf(number);
    found.since = patrol.StartOf(number);
    if (!has_left && (lookup == EntryLookup::kInForce || number < patrol.last())) return found;
  }
  const Spot& from = found.choice.stop.spot;
  const GameTime set_off = planner.SetOffTime(from, next_choice.stop.spot, task.end);
  if (task.until == kNever) return time < set_off ? found : Whereabouts{next_choice, task.end};
  const GameTime arrival = task.until + (task.end - set_off);
  const bool is_there = time >= (lookup == EntryLookup::kDue ? task.until : arrival);
  return is_there ? Whereabouts{next_choice, arrival} : found;
}

}  // namespace

std::optional<Stop> TimetabledStopOf(NpcIndex leader, const Planner& follower, GameTime time) {
  const std::optional<Planner> planner = follower.OfLeader(leader);
  if (!planner) return std::nullopt;
  return UnlessAway(WhereaboutsOf(*planner, time, EntryLookup::kDue), time);
}

GameTime SetOffTimeOfLeader(NpcIndex leader, const Planner& follower, MarkerIndex from,
                            GameTime start) {
  const std::optional<Planner> planner = follower.OfLeader(leader);
  if (!planner) return kNever;
  const Timetable timetable(*planner);
  Occurrence meeting = timetable.agenda().InForceAt(start);
  if (timetable.agenda().UnvariedStartOf(meeting) < start)
    meeting = timetable.agenda().After(start);
  const GameTime until = timetable.UntilBefore(meeting.start);
  const GameTime before = std::min(until, meeting.start) - kInstant;
  const Spot last = WhereaboutsOf(*planner, before, EntryLookup::kInForce).choice.stop.spot;
  if (last.marker != from) return kNever;
  if (until != kNever) return until;
  const Choice goal = timetable.FirstChoiceOf(meeting);
  const GameTime own = planner->SetOffTime(last, goal.stop.spot, meeting.start);
  if (!goal.leader) return own;
  return std::min(own, SetOffTimeOfLeader(*goal.leader, *planner, from, meeting.start));
}

std::optional<GameTime> SetOffTimeFromLeader(const Planner& planner, const Slot& slot,
                                             const Spot& next) {
  const Task& task = slot.task;
  const GameDuration late_after = planner.context().world().tuning.late_after;
  GameTime time = task.end;
  for (int tries = 1;; ++tries) {
    const auto [choice, since] = WhereaboutsIn(planner, task, time, EntryLookup::kInForce);
    if (tries == 1 && !choice.leader && !slot.first_choice.leader) return std::nullopt;
    const GameTime set_off = planner.SetOffTime(choice.stop.spot, next, task.end);
    if (since <= set_off + late_after || since == task.start) return std::max(set_off, since);
    if (tries == kMostStopsTried) return std::max(set_off, task.start);
    time = since - kInstant;
  }
}

}  // namespace belfry::sim
