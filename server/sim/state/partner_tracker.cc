#include "sim/state/partner_tracker.h"

#include <algorithm>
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
  for (const std::string_view id : npcs[npc].act->with) {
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
    for (const std::string_view id : record.act->with) {
      auto& waiting = waiting_for_[waiter.seeds.emplace_back(content::SeedOf(id))];
      waiting.insert(std::ranges::lower_bound(waiting, npc), npc);
    }
  }

  if (waiting_for_.empty()) return;
  const auto waiting = waiting_for_.find(roster[npc].seed());
  if (waiting == waiting_for_.end()) return;
  for (const NpcIndex waiter : waiting->second) {
    std::vector<Partner>& known = waiters_.at(waiter).partners;
    const bool is_beside =
        IsThere(npcs[npc]) && npcs[npc].place.marker == npcs[waiter].place.marker;
    if (!is_beside && std::ranges::count(known, npc, &Partner::npc) == 0) continue;
    const std::vector<Partner> partners = PartnersOf(roster, npcs, waiter);
    if (std::exchange(known, partners) != partners) changed(waiter);
  }
}

void PartnerTracker::StopWaiting(NpcIndex npc) {
  if (waiters_.empty()) return;
  const auto waiter = waiters_.extract(npc);
  if (waiter.empty()) return;
  for (const uint32_t seed : waiter.mapped().seeds) {
    const auto found = waiting_for_.find(seed);
    auto& waiting = found->second;
    waiting.erase(std::ranges::lower_bound(waiting, npc));
    if (waiting.empty()) waiting_for_.erase(found);
  }
}

}  // namespace belfry::sim
