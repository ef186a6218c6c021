#include "insight/check/check_walks.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <ranges>
#include <string>

#include "base/spelling.h"
#include "insight/forecast/seat_contention.h"
#include "insight/wording.h"
#include "sim/schedule/patrol.h"

namespace belfry::insight {
namespace {

// The most places of an `any_of` that are tried on one day.
constexpr size_t kMaxAlternativesTried = 8;

// Empty if the patrol leaves its first stop. `next` is the spot of the entry after it.
std::string WhyStuck(const sim::Planner& planner, const sim::Plan& plan, const sim::Task& task,
                     const nav::Spot& next) {
  const std::vector<sim::Stop> stops = planner.StopsOf(plan, task);
  if (stops.size() == 1) return "only one of its stops is open";
  const auto elsewhere = std::ranges::find_if(
      stops, [&](const sim::Stop& stop) { return stop.spot.point != stops.front().spot.point; });
  if (elsewhere == stops.end()) return "its stops are all at one point";
  if (sim::Patrol(planner, plan, task, next).last() >= elsewhere - stops.begin()) return "";

  sim::Task endless = task;
  endless.end = endless.until = base::kNever;
  if (sim::Patrol(planner, plan, endless, next).last() == 0) {
    return R"(its round takes under a second a stop, so give it "wait_minutes")";
  }
  if (task.until != base::kNever) {
    return absl::StrCat(R"(its "until" comes after )", InWords(task.until - task.start),
                        ", too soon to wait and walk to another stop");
  }
  return absl::StrCat("the next entry starts after ", InWords(task.end - task.start),
                      ", too soon to wait, walk to another stop and be there on time");
}

}  // namespace

WalkChecker::WalkChecker(const CaseEnumerator& cases, const sim::MarkerSet& overbooked,
                         Findings& findings)
    : cases_(cases),
      overbooked_(overbooked),
      findings_(findings),
      closing_markers_(cases, findings) {}

// A follower's walks are its leader's, and where it ends up is not its own choice.
void WalkChecker::Try(sim::NpcIndex npc, const sim::Occurrence& occurrence,
                      const sim::Occurrence& next) {
  const sim::Task task = TaskOf(occurrence, next);
  if (MayFollow(task)) return;
  const sim::Planner planner(cases_.context(), npc);
  const std::vector<Outcome> goals =
      OutcomesFor(planner, TaskOf(next, sim::Agenda(cases_.context(), npc).After(next.start)));
  for (const Outcome& origin : OutcomesFor(planner, task)) {
    if (origin.choice.is_patrol)
      TryPatrol(npc, *origin.choice.plan, task, goals.front().choice.stop.spot);
    for (const Outcome& goal : goals) {
      if (!goal.choice.leader) TryWalk(npc, occurrence, next, origin, goal);
    }
  }
}

std::vector<WalkChecker::Outcome> WalkChecker::OutcomesFor(const sim::Planner& planner,
                                                           const sim::Task& task) const {
  const auto may_be_full = [&](sim::MarkerIndex marker) { return overbooked_.contains(marker); };
  std::vector<Outcome> outcomes;
  for (const sim::Choice& choice : OutcomesOf(planner, task, may_be_full)) {
    outcomes.push_back({choice, outcomes.empty() ? "" : "for one who finds no seat "});
  }
  const sim::Choice drawn = outcomes.front().choice;
  const sim::Plan& plan = *drawn.plan;
  if (!plan.has_alternatives()) return outcomes;
  for (const content::Place* place :
       planner.PlacesInOrder(plan, task) | std::views::take(kMaxAlternativesTried)) {
    const auto index = static_cast<uint8_t>(place - plan.places.data());
    if (index == drawn.place || planner.ObstacleAt(*place, plan, task) != sim::Obstacle::kNone)
      continue;
    outcomes.push_back(
        {planner.TakeWithSeatsFree(plan, task.routine, index), "for one who draws those places "});
  }
  return outcomes;
}

// One that leaves at an `until` is not late, however long the walk.
void WalkChecker::TryWalk(sim::NpcIndex npc, const sim::Occurrence& occurrence,
                          const sim::Occurrence& next, const Outcome& origin, const Outcome& goal) {
  const sim::ScheduleContext& context = cases_.context();
  const sim::World& world = context.world();
  const nav::Spot& from = origin.choice.stop.spot;
  const nav::Spot& to = goal.choice.stop.spot;
  closing_markers_.TryWalk(from, to, npc, next.start);
  if (occurrence.until <= next.start) return;
  const base::GameDuration gap = next.start - occurrence.start;
  const base::GameDuration walk =
      sim::Planner(context, npc)
          .WalkingTime(from, to, context.ClosureAt(next.start - sim::kInstant));
  if (walk <= gap) return;
  const content::Source& first = occurrence.written().source;
  const content::Source& second = next.written().source;
  if (!tight_.emplace(KeyOf(first), KeyOf(second)).second) return;
  findings_.Add(
      kTightEntry, second,
      absl::StrFormat(
          "this entry starts %s after the one at %s, but %sthe walk from %s to %s takes %s",
          InWords(gap), InWords(world, first), *origin.proviso != 0 ? origin.proviso : goal.proviso,
          base::Quoted(world.markers[from.marker].id), base::Quoted(world.markers[to.marker].id),
          InWords(walk)),
      cases_.ExampleOf(npc, next.start));
}

void WalkChecker::TryPatrol(sim::NpcIndex npc, const sim::Plan& plan, const sim::Task& task,
                            const nav::Spot& next) {
  closing_markers_.TryPatrol(npc, plan, task);
  if (stuck_patrols_.IsCleared(task.SourceOf(plan))) return;
  const std::string reason = WhyStuck(sim::Planner(cases_.context(), npc), plan, task, next);
  if (reason.empty()) return stuck_patrols_.Clear(task.SourceOf(plan));
  stuck_patrols_.Note(task.SourceOf(plan), "this patrol never leaves its first stop: " + reason,
                      cases_.ExampleOf(npc, task.start));
}

}  // namespace belfry::insight
