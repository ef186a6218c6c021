#include "insight/forecast/visitor_filter.h"

#include <algorithm>
#include <optional>

namespace belfry::insight {
namespace {

bool AnyFollows(std::span<const sim::Plan> plans) {
  return std::ranges::any_of(
      plans, [](const sim::Plan& plan) { return plan.act->mode == sim::Mode::kFollow; });
}

}  // namespace

VisitorFilter::VisitorFilter(const sim::Simulation& simulation, sim::MarkerIndex marker)
    : simulation_(simulation), marker_(marker) {
  const bool is_rally = std::ranges::any_of(simulation.drivers().raids(), [&](const auto& raid) {
    return LeadThere(raid.second.defence);
  });
  const auto leads_there = [&](const content::Entry& entry) { return LeadThere(entry.plans); };
  for (const content::Routine& routine : simulation.world().routines) {
    leads_there_.push_back(routine.home == marker || (is_rally && routine.habits->defends) ||
                           std::ranges::any_of(routine.entries, leads_there));
    follows_.push_back(std::ranges::any_of(routine.entries, AnyFollows, &content::Entry::plans));
  }
}

bool VisitorFilter::MayInclude(const KnownNpc& npc) {
  if (MayComeByItself(npc)) return true;
  if (!MayFollow(npc)) return false;
  absl::flat_hash_set<KnownNpc> seen = {npc};
  for (std::vector<KnownNpc> waiting = {npc}; !waiting.empty();) {
    const KnownNpc follower = waiting.back();
    waiting.pop_back();
    for (const KnownNpc& leader : PossibleLeadersOf(simulation_, follower)) {
      if (ruled_out_.contains(leader) || !seen.insert(leader).second) continue;
      if (MayComeByItself(leader)) return true;
      waiting.push_back(leader);
    }
  }
  ruled_out_.merge(seen);
  return false;
}

bool VisitorFilter::MayComeByItself(const KnownNpc& npc) const {
  const sim::Person& person = *npc.person;
  bool may = person.home() == marker_;
  if (npc.index) {
    const sim::Npc& record = simulation_.npc(*npc.index);
    may = may || record.goal.marker == marker_ || record.place.marker == marker_;
  }
  ForEachRoutineOf(person, [&](sim::RoutineIndex routine) { may = may || leads_there_[routine]; });
  return may || std::ranges::any_of(simulation_.drivers().OrdersOf(person),
                                    [&](const auto& order) { return LeadThere(order->plans); });
}

bool VisitorFilter::MayFollow(const KnownNpc& npc) const {
  bool may = npc.index && simulation_.npc(*npc.index).depends_on_leader;
  ForEachRoutineOf(*npc.person, [&](sim::RoutineIndex routine) { may = may || follows_[routine]; });
  return may || std::ranges::any_of(simulation_.drivers().OrdersOf(*npc.person),
                                    [](const auto& order) { return AnyFollows(order->plans); });
}

bool VisitorFilter::LeadThere(std::span<const sim::Plan> plans) const {
  return std::ranges::any_of(plans, [&](const sim::Plan& plan) {
    return std::ranges::count(plan.places, std::optional(marker_), &content::Place::marker) > 0;
  });
}

}  // namespace belfry::insight
