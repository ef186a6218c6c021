#include "sim/state/follow_table.h"

#include <utility>

#include "base/compact_containers.h"

namespace belfry::sim {

const Following* FollowTable::Find(NpcIndex follower) const {
  const auto found = records_.find(follower);
  if (found == records_.end()) return nullptr;
  const std::optional<Following>& following = found->second.following;
  return following ? &*following : nullptr;
}

Following* FollowTable::Find(NpcIndex follower) {
  return const_cast<Following*>(std::as_const(*this).Find(follower));
}

std::span<const NpcIndex> FollowTable::LeadersOf(NpcIndex follower) const {
  const auto found = records_.find(follower);
  if (found == records_.end()) return {};
  return found->second.leaders;
}

const absl::btree_set<NpcIndex>& FollowTable::DependentsOf(NpcIndex leader) const {
  static const absl::btree_set<NpcIndex> kNobody;
  const auto found = dependents_.find(leader);
  return found == dependents_.end() ? kNobody : found->second;
}

void FollowTable::Set(std::span<Npc> npcs, NpcIndex follower, const Leaders& leaders,
                      const std::optional<Following>& following) {
  Record& record = records_[follower];
  record.following = following;
  if (record.leaders != leaders) {
    for (const NpcIndex leader : std::exchange(record.leaders, leaders)) {
      absl::btree_set<NpcIndex>& dependents = dependents_[leader];
      dependents.erase(follower);
      npcs[leader].has_dependents = !dependents.empty();
      if (dependents.empty()) base::EraseAndShrink(dependents_, leader);
    }
    for (const NpcIndex leader : leaders) {
      dependents_[leader].insert(follower);
      npcs[leader].has_dependents = true;
    }
  }
  npcs[follower].depends_on_leader = !leaders.empty();
  if (leaders.empty()) base::EraseAndShrink(records_, follower);
}

void FollowTable::Outdate(NpcIndex follower) {
  if (Following* following = Find(follower)) following->decide_at = kLongAgo;
}

FollowTable FollowTable::Subset(std::span<const NpcIndex> npcs, std::span<Npc> copies) const {
  FollowTable subset;
  if (records_.empty()) return subset;
  absl::flat_hash_map<NpcIndex, NpcIndex> renumbered;
  for (NpcIndex index = 0; index < npcs.size(); ++index) {
    renumbered[npcs[index]] = index;
    copies[index].has_dependents = false;
  }
  for (NpcIndex index = 0; index < npcs.size(); ++index) {
    Leaders leaders;
    for (const NpcIndex leader : LeadersOf(npcs[index])) {
      if (renumbered.contains(leader)) leaders.push_back(renumbered.at(leader));
    }
    std::optional<Following> following;
    if (const Following* whole = Find(npcs[index]); whole && renumbered.contains(whole->leader)) {
      following = *whole;
      following->leader = renumbered.at(whole->leader);
    }
    subset.Set(copies, index, leaders, following);
  }
  return subset;
}

}  // namespace belfry::sim
