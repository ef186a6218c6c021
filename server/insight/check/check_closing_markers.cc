#include "insight/check/check_closing_markers.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <vector>

#include "base/spelling.h"

namespace belfry::insight {

ClosingMarkerChecker::ClosingMarkerChecker(const CaseEnumerator& cases, Findings& findings)
    : cases_(cases), findings_(findings) {
  const sim::World& world = cases.context().world();
  for (const content::Road& road : world.roads) {
    for (const sim::MarkerIndex end : {road.from, road.to}) {
      if (!world.markers[end].when.empty()) unreported_.insert(end);
    }
  }
}

// The ways that are closed at `time`, and those that have the marker's `when`.
sim::Closure ClosingMarkerChecker::ClosureWhileClosed(sim::MarkerIndex marker,
                                                      base::GameTime time) const {
  const sim::ScheduleContext& context = cases_.context();
  const sim::World& world = context.world();
  const content::Date date = world.calendar.DateOf(time);
  std::vector<content::ClosableIndex> closed;
  for (content::ClosableIndex way = 0; way < world.closables.size(); ++way) {
    const content::Condition& when = world.closables[way].when;
    if (when == world.markers[marker].when || !context.Holds(when, date)) closed.push_back(way);
  }
  return context.router().ClosureOf(closed);
}

void ClosingMarkerChecker::TryWalk(const nav::Spot& from, const nav::Spot& to, sim::NpcIndex npc,
                                   base::GameTime arrival) {
  if (unreported_.empty() || from.marker == to.marker) return;
  const sim::ScheduleContext& context = cases_.context();
  const sim::Closure closure = context.ClosureAt(arrival - sim::kInstant);
  if (!tried_.emplace(from.marker, to.marker, closure).second) return;
  const std::vector<content::Marker>& markers = context.world().markers;
  for (const sim::MarkerIndex passed : context.router().MarkersOn(OriginFrom(from), to, closure)) {
    if (passed == from.marker || passed == to.marker || !unreported_.contains(passed)) continue;
    const sim::Closure meanwhile = ClosureWhileClosed(passed, arrival - sim::kInstant);
    if (std::ranges::count(context.router().MarkersOn(OriginFrom(from), to, meanwhile), passed) ==
        0)
      continue;
    unreported_.erase(passed);
    findings_.Add(
        kClosingMarker, markers[passed].source,
        absl::StrFormat(R"(the route from %s to %s passes through marker %s even while that is )"
                        R"(closed; to close the way, give its road or door a "when")",
                        base::Quoted(markers[from.marker].id), base::Quoted(markers[to.marker].id),
                        base::Quoted(markers[passed].id)),
        cases_.ExampleOf(npc, arrival));
  }
}

void ClosingMarkerChecker::TryPatrol(sim::NpcIndex npc, const sim::Plan& plan,
                                     const sim::Task& task) {
  if (unreported_.empty()) return;
  const std::vector<sim::Stop> stops = sim::Planner(cases_.context(), npc).StopsOf(plan, task);
  for (size_t i = 0; i < stops.size(); ++i) {
    TryWalk(stops[i].spot, stops[(i + 1) % stops.size()].spot, npc, task.start + sim::kInstant);
  }
}

}  // namespace belfry::insight
