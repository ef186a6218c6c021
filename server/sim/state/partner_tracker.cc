#include "sim/state/partner_tracker.h"

#include <utility>

namespace belfry::sim {
namespace {

bool IsThere(const Npc& npc) {
  return npc.exists() && npc.at_goal() && npc.act->mode != Mode::kAway;
}

}  // namespace

std::vector<Partner> PartnersOf(const Roster& roster, std::span<const Npc> npcs, NpcIndex npc) {
  std::vector<Partner> partners;
  if (!IsThere(npcs[npc])) return partners;
  for (const std::string& id : npcs[npc].act->with) {
    const std::optional<NpcIndex> other = roster.Find(id);
    if (!other || *other == npc || !IsThere(npcs[*other])) continue;
    const Spot& place = npcs[*other].place;
    if (place.marker == npcs[npc].place.marker) partners.push_back({*other, place.point});
  }
  return partners;
}

void PartnerTracker::OnTransition(const Roster& roster, std::span<const Npc> npcs, NpcIndex npc,
                                  absl::FunctionRef<void(NpcIndex)> changed) {
  StopWaiting(npc);
  if (const Npc& record = npcs[npc]; IsThere(record) && !record.act->with.empty()) {
    Waiter& waiter = waiters_[npc];
    waiter.partners = PartnersOf(roster, npcs, npc);
    for (const std::string& id : record.act->with) {
      waiting_for_[waiter.seeds.emplace_back(content::SeedOf(id))].insert(npc);
    }
  }

  if (waiting_for_.empty()) return;
  const auto waiting = waiting_for_.find(roster[npc].seed());
  if (waiting == waiting_for_.end()) return;
  for (const NpcIndex waiter : waiting->second) {
    const std::vector<Partner> partners = PartnersOf(roster, npcs, waiter);
    if (std::exchange(waiters_.at(waiter).partners, partners) != partners) changed(waiter);
  }
}

void PartnerTracker::StopWaiting(NpcIndex npc) {
  if (waiters_.empty()) return;
  const auto waiter = waiters_.extract(npc);
  if (waiter.empty()) return;
  for (const uint32_t seed : waiter.mapped().seeds) {
    absl::btree_set<NpcIndex>& waiting = waiting_for_[seed];
    waiting.erase(npc);
    if (waiting.empty()) waiting_for_.erase(seed);
  }
}

}  // namespace belfry::sim
