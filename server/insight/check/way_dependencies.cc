#include "insight/check/way_dependencies.h"

#include <algorithm>
#include <numeric>

#include "insight/forecast/seat_contention.h"

namespace belfry::insight {
namespace {

sim::Closure AllClosed(const sim::ScheduleContext& context) {
  std::vector<content::ClosableIndex> all(context.world().closables.size());
  std::iota(all.begin(), all.end(), 0);
  return context.router().ClosureOf(all);
}

std::vector<sim::MarkerIndex> MarkersOf(const content::Entry& entry, sim::MarkerIndex home) {
  std::vector<sim::MarkerIndex> markers;
  for (const sim::Plan& plan : entry.plans) {
    for (const content::Place& place : plan.places) markers.push_back(place.marker.value_or(home));
  }
  return markers;
}

}  // namespace

WayDependencies::WayDependencies(const sim::ScheduleContext& context)
    : context_(context), all_closed_(AllClosed(context)) {}

std::set<content::ClosableIndex> WayDependencies::WaysOf(const sim::Person& npc) const {
  std::set<content::ClosableIndex> ways;
  const auto add = [&](sim::MarkerIndex from, sim::MarkerIndex to) {
    const std::vector<content::ClosableIndex>& found = WaysBetween(from, to);
    ways.insert(found.begin(), found.end());
  };
  ForEachRoutineOf(npc, [&](sim::RoutineIndex routine) {
    const sim::MarkerIndex home = sim::HomeOf(context_.world(), npc, routine);
    const std::vector<content::Entry>& entries = context_.world().routines[routine].entries;
    sim::MarkerIndex before = MarkersOf(entries.back(), home).front();
    for (const content::Entry& entry : entries) {
      const std::vector<sim::MarkerIndex> markers = MarkersOf(entry, home);
      for (const sim::MarkerIndex marker : markers) {
        add(home, marker);
        add(before, marker);
      }
      before = markers.front();
    }
  });
  return ways;
}

bool WayDependencies::MayBeCutOff(const sim::Planner& planner, const sim::Plan& plan,
                                  const sim::Task& task) const {
  if (all_closed_ == sim::kAllOpen || &plan == &task.plans.back()) return false;
  const sim::MarkerIndex home = planner.HomeUnder(task.routine);
  const auto is_cut_off_at = [&](sim::MarkerIndex from) {
    return std::ranges::none_of(plan.places, [&](const content::Place& place) {
      return context_.router().HasWay(from, place.marker.value_or(home), all_closed_);
    });
  };
  const auto leads_away = [&](const content::Entry& entry) {
    return std::ranges::any_of(MarkersOf(entry, home), is_cut_off_at);
  };
  return is_cut_off_at(home) ||
         std::ranges::any_of(context_.world().routines[task.routine].entries, leads_away);
}

const std::vector<content::ClosableIndex>& WayDependencies::WaysBetween(sim::MarkerIndex from,
                                                                        sim::MarkerIndex to) const {
  const auto [found, is_new] = between_.try_emplace({from, to});
  if (is_new && from != to) {
    const std::vector<content::Marker>& markers = context_.world().markers;
    found->second = context_.router().ClosedOnBestRoute({markers[from].at, from},
                                                        {to, markers[to].at}, all_closed_);
  }
  return found->second;
}

}  // namespace belfry::insight
