#include "insight/forecast/known_npcs.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <string_view>

namespace belfry::insight {

std::optional<KnownNpc> KnownNpcOf(const sim::Returns::Return& removed) {
  if (!removed.entry) return std::nullopt;
  return KnownNpc{.person = &removed.entry->person};
}

std::optional<KnownNpc> FindKnownNpc(const sim::Simulation& simulation, const std::string& id) {
  if (const std::optional<sim::NpcIndex> index = simulation.roster().Find(id))
    return KnownNpcOf(simulation, *index);
  const sim::Returns::Return* removed = simulation.returns().Find(id);
  return removed != nullptr ? KnownNpcOf(*removed) : std::nullopt;
}

KnownNpcsFrom::KnownNpcsFrom(const sim::Simulation& simulation, const std::string& first_id)
    : simulation_(simulation),
      rank_(simulation.roster().RankOf(first_id)),
      returning_(simulation.returns().by_id().lower_bound(first_id)) {
  SkipUnknown();
}

bool KnownNpcsFrom::operator==(std::default_sentinel_t /*end*/) const {
  return rank_ == simulation_.roster().by_id().size() && !NextIfReturning();
}

KnownNpc KnownNpcsFrom::operator*() const {
  if (const std::optional<KnownNpc> npc = NextIfReturning()) return *npc;
  return KnownNpcOf(simulation_, simulation_.roster().by_id()[rank_]);
}

void KnownNpcsFrom::operator++() {
  if (NextIfReturning()) {
    ++returning_;
    SkipUnknown();
  } else {
    ++rank_;
  }
}

std::optional<KnownNpc> KnownNpcsFrom::NextIfReturning() const {
  if (returning_ == simulation_.returns().by_id().end()) return std::nullopt;
  const std::optional<KnownNpc> npc = KnownNpcOf(returning_->second);
  const sim::Roster& roster = simulation_.roster();
  if (!npc || rank_ == roster.by_id().size()) return npc;
  return *npc->person < roster[roster.by_id()[rank_]] ? npc : std::nullopt;
}

void KnownNpcsFrom::SkipUnknown() {
  while (returning_ != simulation_.returns().by_id().end() && !returning_->second.entry)
    ++returning_;
}

std::vector<KnownNpc> PossibleLeadersOf(const sim::Simulation& simulation, const KnownNpc& npc) {
  std::vector<KnownNpc> leaders;
  absl::flat_hash_set<std::string_view> seen;
  ForEachPlanOf(simulation, *npc.person, [&](const sim::Plan& plan, sim::MarkerIndex /*home*/) {
    const std::string& name = plan.act->leader;
    if (name.empty() || !seen.insert(name).second) return;
    const std::optional<KnownNpc> leader =
        FindKnownNpc(simulation, content::LeaderIdFor(simulation.world(), *npc.person, name));
    if (leader && *leader != npc) leaders.push_back(*leader);
  });
  if (!npc.index || !simulation.npc(*npc.index).depends_on_leader) return leaders;
  for (const sim::NpcIndex index : simulation.state().follows.LeadersOf(*npc.index)) {
    const KnownNpc leader = KnownNpcOf(simulation, index);
    if (std::ranges::count(leaders, leader) == 0) leaders.push_back(leader);
  }
  return leaders;
}

}  // namespace belfry::insight
