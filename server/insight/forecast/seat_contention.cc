#include "insight/forecast/seat_contention.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

namespace belfry::insight {
namespace {

using sim::MarkerIndex;
using sim::NpcIndex;

void ForEachPlanOf(const sim::Simulation& simulation, NpcIndex npc,
                   absl::FunctionRef<void(const sim::Plan&)> visit) {
  const sim::Person& person = simulation.roster()[npc];
  ForEachRoutineOf(person, [&](sim::RoutineIndex routine) {
    for (const content::Entry& entry : simulation.world().routines[routine].entries) {
      std::ranges::for_each(entry.plans, visit);
    }
  });
  for (const auto& order : simulation.drivers().OrdersOf(person)) {
    std::ranges::for_each(order->plans, visit);
  }
}

}  // namespace

ForecastScope SeatContention::ScopeFor(std::span<const NpcIndex> npcs) {
  RefreshCandidates();
  const SeatCandidates by_order = CandidatesByOrder();
  ForecastScope scope;
  absl::flat_hash_set<NpcIndex> included;
  for (const NpcIndex npc : npcs) {
    if (!included.contains(npc)) AddComponentOf(npc, by_order, included, scope);
  }

  const sim::Roster& roster = simulation_.roster();
  absl::flat_hash_set<std::string_view> partners;
  for (const NpcIndex npc : included) {
    ForEachPlanOf(simulation_, npc, [&](const sim::Plan& plan) {
      partners.insert(plan.act->with.begin(), plan.act->with.end());
    });
  }
  for (const std::string_view id : partners) {
    if (const std::optional<NpcIndex> partner = roster.Find(id)) included.insert(*partner);
  }
  scope.npcs.assign(included.begin(), included.end());
  std::ranges::sort(scope.npcs, roster.InOrderOfId());
  return scope;
}

void SeatContention::RefreshCandidates() {
  if (cached_revision_ == simulation_.roster().revision()) return;
  cached_revision_ = simulation_.roster().revision();
  by_routine_ = SeatCandidatesOf(simulation_.context(), kMaxComponentSize + 1);
}

SeatContention::SeatCandidates SeatContention::CandidatesByOrder() const {
  SeatCandidates candidates;
  for (const auto& [serial, order] : simulation_.drivers().orders()) {
    for (const sim::Plan& plan : order->plans) {
      const std::optional<MarkerIndex> marker = SeatMarkerOf(simulation_.world(), plan);
      if (!marker) continue;
      std::vector<NpcIndex>& list = candidates[*marker];
      for (const std::string& id : order->npc_ids) {
        if (list.size() > kMaxComponentSize) break;
        const std::optional<NpcIndex> npc = simulation_.roster().Find(id);
        if (npc && std::ranges::count(list, *npc) == 0) list.push_back(*npc);
      }
    }
  }
  return candidates;
}

// Adds the NPC's connected component in the graph of who competes for seats. If that is too large,
// adds the NPC alone and assumes that its seats are free.
void SeatContention::AddComponentOf(NpcIndex npc, const SeatCandidates& by_order,
                                    absl::flat_hash_set<NpcIndex>& included,
                                    ForecastScope& scope) const {
  absl::flat_hash_set<NpcIndex> component = {npc};
  sim::MarkerSet seen;
  sim::MarkerSet contested;
  for (std::vector<MarkerIndex> waiting = SeatsOf(npc); !waiting.empty();) {
    const MarkerIndex marker = waiting.back();
    waiting.pop_back();
    if (!seen.insert(marker).second) continue;
    const std::vector<NpcIndex> holders = simulation_.seats().HoldersAt(marker);
    absl::flat_hash_set<NpcIndex> candidates(holders.begin(), holders.end());
    for (const SeatCandidates* source : {&by_routine_, &by_order}) {
      if (const auto found = source->find(marker); found != source->end()) {
        candidates.insert(found->second.begin(), found->second.end());
      }
    }
    std::vector<NpcIndex> added;
    std::ranges::copy_if(candidates, std::back_inserter(added),
                         [&](NpcIndex competitor) { return component.insert(competitor).second; });
    if (component.size() > kMaxComponentSize) {
      std::ranges::copy(SeatsOf(npc), std::inserter(scope.assumed_free, scope.assumed_free.end()));
      included.insert(npc);
      return;
    }
    if (candidates.size() > simulation_.world().markers[marker].seats.size())
      contested.insert(marker);
    for (const NpcIndex competitor : added) {
      std::ranges::copy(SeatsOf(competitor), std::back_inserter(waiting));
    }
  }
  included.merge(component);
  scope.contested.merge(contested);
}

std::vector<MarkerIndex> SeatContention::SeatsOf(NpcIndex npc) const {
  std::vector<MarkerIndex> markers;
  if (const auto held = simulation_.seats().SeatOf(npc)) markers.push_back(held->marker);
  ForEachPlanOf(simulation_, npc, [&](const sim::Plan& plan) {
    if (const auto marker = SeatMarkerOf(simulation_.world(), plan)) markers.push_back(*marker);
  });
  return markers;
}

std::optional<MarkerIndex> SeatMarkerOf(const sim::World& world, const sim::Plan& plan) {
  const std::optional<MarkerIndex> marker = plan.places.front().marker;
  if (plan.act->mode != sim::Mode::kSit || !marker) return std::nullopt;
  return world.markers[*marker].seats.empty() ? std::nullopt : marker;
}

absl::InlinedVector<sim::Choice, 2> OutcomesOf(const sim::Planner& planner, const sim::Task& task,
                                               absl::FunctionRef<bool(MarkerIndex)> may_be_full) {
  absl::InlinedVector<sim::Choice, 2> outcomes;
  sim::MarkerSet full;
  const auto find_seat = [&](MarkerIndex marker) {
    return full.contains(marker) ? std::nullopt : std::optional<sim::SeatIndex>(0);
  };
  while (true) {
    const sim::Stop& stop = outcomes.emplace_back(planner.Choose(task, find_seat)).stop;
    if (!stop.seat || !may_be_full(stop.spot.marker)) return outcomes;
    full.insert(stop.spot.marker);
  }
}

absl::flat_hash_map<MarkerIndex, std::vector<NpcIndex>> SeatCandidatesOf(
    const sim::ScheduleContext& context, size_t most) {
  const sim::World& world = context.world();
  // For each routine, the markers whose lists still have room.
  std::vector<std::vector<MarkerIndex>> open(world.routines.size());
  for (size_t routine = 0; routine < open.size(); ++routine) {
    for (const content::Entry& entry : world.routines[routine].entries) {
      for (const sim::Plan& plan : entry.plans) {
        if (const auto marker = SeatMarkerOf(world, plan)) open[routine].push_back(*marker);
      }
    }
  }
  absl::flat_hash_map<MarkerIndex, std::vector<NpcIndex>> candidates;
  for (const NpcIndex npc : context.roster().by_id()) {
    ForEachRoutineOf(context.roster()[npc], [&](sim::RoutineIndex routine) {
      std::erase_if(open[routine], [&](MarkerIndex marker) {
        std::vector<NpcIndex>& list = candidates[marker];
        if (list.size() == most) return true;
        if (list.empty() || list.back() != npc) list.push_back(npc);
        return false;
      });
    });
  }
  return candidates;
}

}  // namespace belfry::insight
