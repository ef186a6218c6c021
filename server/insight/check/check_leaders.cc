#include "insight/check/check_leaders.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "base/spelling.h"
#include "sim/schedule/timetable.h"

namespace belfry::insight {
namespace {

// Only some members of a crowd are tried, so they must have leaders that are like the others'.
bool StandsForOtherLeaders(const sim::Person& follower, const sim::Person& leader,
                           const sim::Act& act) {
  const content::Character& named = leader.character();
  if (follower.number() == 0 || named.id != *act.leader || !named.crowd) return true;
  const std::vector<sim::RoutineIndex>& routines = named.crowd->routines;
  return std::ranges::adjacent_find(routines, std::not_equal_to()) == routines.end();
}

// Null if the leader can be followed at some time before the follower leaves.
const char* WhyLeaderIsAbsent(const sim::Planner& follower, sim::NpcIndex leader,
                              const sim::Task& task) {
  const sim::ScheduleContext& context = follower.context();
  const std::vector<content::Marker>& markers = context.world().markers;
  const uint32_t region = markers[follower.HomeUnder(task.routine)].region;
  const base::GameTime leaves =
      sim::Timetable(follower).SlotAt(task.start, sim::EntryLookup::kInForce).next_set_off;
  const sim::Timetable timetable(context, leader);
  bool is_away = false;
  bool is_unreachable = false;
  for (base::GameTime time = task.start; time == task.start || time < leaves;) {
    const sim::Slot slot = timetable.SlotAt(time, sim::EntryLookup::kDue);
    const nav::Spot& spot = slot.first_choice.stop.spot;
    if (slot.may_follow) return nullptr;
    if (slot.first_choice.plan->act->mode == sim::Mode::kAway && slot.task.start <= time) {
      is_away = true;
    } else if (markers[spot.marker].region != region || !follower.CanReach(spot, task)) {
      is_unreachable = true;
    } else {
      return nullptr;
    }
    time = std::max(slot.next_set_off, time + sim::kInstant);
  }
  if (is_away && is_unreachable) return "away or out of reach";
  return is_away ? "away" : "out of reach";
}

}  // namespace

void LeaderChecker::Try(sim::NpcIndex npc, const sim::Plan& plan, const sim::Task& task) {
  const sim::ScheduleContext& context = cases_.context();
  // The loader has warned of an unknown one.
  const std::optional<sim::NpcIndex> leader = context.LeaderOf(npc, *plan.act);
  if (!leader || absent_.IsCleared(task.SourceOf(plan))) return;
  const char* why =
      StandsForOtherLeaders(context.roster()[npc], context.roster()[*leader], *plan.act)
          ? WhyLeaderIsAbsent(sim::Planner(context, npc), *leader, task)
          : nullptr;
  if (why == nullptr) return absent_.Clear(task.SourceOf(plan));
  absent_.Note(task.SourceOf(plan),
               absl::StrFormat("leader %s is %s whenever this plan is tried",
                               base::Quoted(*plan.act->leader), why),
               cases_.ExampleOf(npc, task.start));
}

}  // namespace belfry::insight
