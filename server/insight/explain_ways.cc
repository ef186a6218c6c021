#include "insight/explain_ways.h"

#include <absl/strings/str_cat.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "insight/wording.h"
#include "sim/behaviour/decision.h"
#include "sim/lookahead.h"

namespace belfry::insight {
namespace {

// Each closed way, with a time at which it is closed.
using ClosedAt = std::map<content::ClosableIndex, base::GameTime>;

void Note(const sim::ClosedWays& found, ClosedAt& closed) {
  for (const content::ClosableIndex way : found.ways) closed.try_emplace(way, found.time);
}

// Those on the best route of the walk that it makes, waits to make, or will make next.
void NoteWaysOfWalk(const sim::Simulation& simulation, sim::NpcIndex index, ClosedAt& closed,
                    v1::ExplainNpcResponse& out) {
  const sim::ScheduleContext& context = simulation.context();
  const sim::Npc& npc = simulation.npc(index);
  const bool has_goal = npc.has_walk() || npc.stranded;
  const std::optional<base::GameTime> time =
      has_goal ? simulation.now() : sim::SetOffTime(simulation, index);
  if (!time) return;
  const nav::Spot goal = has_goal ? npc.goal : sim::DueAt(simulation, index, *time).stop.spot;
  const std::vector<content::ClosableIndex> ways = context.router().ClosedOnBestRoute(
      simulation.ViewOf(index).origin(), goal, context.ClosureAt(*time));
  // A best route that closed behind a walker, or under it, is still the one that it takes.
  if (ways.empty() || (npc.has_walk() && npc.course != sim::Course::kOwn)) return;
  Note({ways, *time}, closed);
  const std::string why = codec::WhyClosed(context, ways, context.world().calendar.DateOf(*time));
  const std::string& marker = context.world().markers[goal.marker].id;
  out.add_summary(npc.stranded ? absl::StrCat("On the best route to ", marker, ", ", why, ".")
                               : absl::StrCat(has_goal ? "It takes" : "It will take",
                                              " a detour to ", marker, ": ", why, "."));
}

// Those that make plans fail which come before the one that it has.
void NoteWaysOfPlans(const sim::Simulation& simulation, sim::NpcIndex index, ClosedAt& closed) {
  const base::GameTime now = simulation.now();
  const sim::Task task = sim::SlotAt(simulation.state(), index, now, sim::EntryLookup::kDue).task;
  const sim::Planner planner = PlannerOf(simulation.ViewOf(index), task, now);
  const sim::Plan* winner = sim::DueAt(simulation, index, now).plan;
  for (const sim::Plan& plan : task.plans) {
    if (&plan == winner) return;
    if (planner.ObstacleTo(plan, task) != sim::Obstacle::kCutOff) continue;
    for (const content::Place& place : plan.places) Note(planner.ClosedWaysTo(place, task), closed);
  }
}

}  // namespace

void ExplainClosedWays(const sim::Simulation& simulation, sim::NpcIndex npc,
                       v1::ExplainNpcResponse& out) {
  const sim::World& world = simulation.world();
  if (world.closables.empty() || simulation.npc(npc).driver == sim::Driver::kGame) return;
  ClosedAt closed;
  NoteWaysOfWalk(simulation, npc, closed, out);
  NoteWaysOfPlans(simulation, npc, closed);
  for (const auto& [index, time] : closed) {
    const content::Closable& way = world.closables[index];
    // A gate in several pieces has a record for each.
    if (!out.closed_ways().empty() && out.closed_ways().rbegin()->subject() == way.name) continue;
    *out.add_closed_ways() =
        MakeVerdict(world, way.name, way.source, v1::OUTCOME_FAILED,
                    WhyNot(simulation.context(), way.when, world.calendar.DateOf(time)));
  }
}

}  // namespace belfry::insight
