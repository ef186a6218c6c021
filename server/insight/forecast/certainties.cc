#include "insight/forecast/certainties.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>

namespace belfry::insight {

void Certainties::Track(const KnownNpc& npc) {
  if (!nodes_.try_emplace(npc.id()).second) return;
  for (std::vector<KnownNpc> waiting = {npc}; !waiting.empty();) {
    const KnownNpc next = waiting.back();
    waiting.pop_back();
    Node& node = nodes_[next.id()];
    if (next.index) {
      node.tracker.emplace(simulation_, scope_, *next.index, jump_);
      by_index_[*next.index] = &node;
    }
    for (const KnownNpc& leader : PossibleLeadersOf(simulation_, next)) {
      const auto [found, is_new] = nodes_.try_emplace(leader.id());
      if (is_new) waiting.push_back(leader);
      node.leaders.push_back(&found->second);
      found->second.followers.push_back(&node);
    }
  }
}

// It lands as after a jump.
void Certainties::OnReturn(sim::NpcIndex npc) {
  const auto found = nodes_.find(simulation_.roster().IdOf(npc));
  if (found == nodes_.end()) return;
  found->second.tracker.emplace(simulation_, scope_, npc, /*jump=*/true);
  by_index_[npc] = &found->second;
}

Doubt Certainties::DoubtOf(sim::NpcIndex npc) const {
  const std::optional<CertaintyTracker>& tracker = by_index_.at(npc)->tracker;
  return tracker ? tracker->doubt() : Doubt();
}

std::vector<sim::NpcIndex> Certainties::Update(sim::NpcIndex npc) {
  std::vector<sim::NpcIndex> changed;
  if (const auto found = by_index_.find(npc); found != by_index_.end())
    UpdateFrom(*found->second, changed);
  return changed;
}

// A follower may come to depend on a leader with no transition, if its plan to follow it fails.
std::vector<sim::NpcIndex> Certainties::UpdateOverTime() {
  std::vector<sim::NpcIndex> changed;
  const auto is_unsure = [](const Node* node) {
    return node->tracker && !node->tracker->doubt().is_sure();
  };
  for (auto& [id, node] : nodes_) {
    const bool may_change = node.leaders.empty()
                                ? node.tracker && node.tracker->is_fading()
                                : is_unsure(&node) || std::ranges::any_of(node.leaders, is_unsure);
    if (may_change) UpdateFrom(node, changed);
  }
  return changed;
}

void Certainties::UpdateFrom(Node& first, std::vector<sim::NpcIndex>& changed) {
  for (absl::InlinedVector<Node*, 4> waiting = {&first}; !waiting.empty();) {
    Node& node = *waiting.back();
    waiting.pop_back();
    if (!node.tracker) continue;
    CertaintyTracker& tracker = *node.tracker;
    if (!tracker.Update(LeastCertainLeaderOf(node, tracker.npc()))) continue;
    changed.push_back(tracker.npc());
    waiting.insert(waiting.end(), node.followers.begin(), node.followers.end());
  }
}

// Null if all that it depends on at present are sure.
const CertaintyTracker* Certainties::LeastCertainLeaderOf(const Node& node,
                                                          sim::NpcIndex npc) const {
  const CertaintyTracker* least = nullptr;
  for (const Node* leader : node.leaders) {
    const std::optional<CertaintyTracker>& tracker = leader->tracker;
    if (tracker && tracker->doubt().IsWorseThan(least != nullptr ? least->doubt() : Doubt()) &&
        DependsOn(npc, tracker->npc())) {
      least = &*tracker;
    }
  }
  return least;
}

// Whether it follows the leader, or has tried to for its present choice.
bool Certainties::DependsOn(sim::NpcIndex npc, sim::NpcIndex leader) const {
  return simulation_.npc(npc).depends_on_leader &&
         std::ranges::count(simulation_.state().follows.LeadersOf(npc), leader) > 0;
}

}  // namespace belfry::insight
