#include "engine/scenes/nearby_npcs.h"

#include "watch/watcher.h"

namespace belfry::engine {

void NearbyNpcs::Reset(const nav::Box& box, std::span<const sim::NpcIndex> candidates) {
  box_ = box;
  standing_.clear();
  walkers_.clear();
  for (const sim::NpcIndex npc : candidates) Update(npc);
}

void NearbyNpcs::Update(sim::NpcIndex npc) {
  standing_.erase(npc);
  walkers_.erase(npc);
  const sim::NpcView view = simulation_.ViewOf(npc);
  if (!watch::IsInWorld(view.npc)) return;
  if (!view.npc.moving()) {
    if (nav::Includes(box_, view.person(), view.position())) standing_.insert(npc);
    return;
  }
  const base::GameTime time = view.walk().FirstTimeIn(box_, view.now, nav::kRoundingMm);
  if (time != base::kNever) walkers_[npc] = time;
}

std::vector<sim::NpcIndex> NearbyNpcs::Everyone() {
  std::vector<sim::NpcIndex> npcs = Walkers();
  npcs.insert(npcs.end(), standing_.begin(), standing_.end());
  return npcs;
}

std::vector<sim::NpcIndex> NearbyNpcs::Walkers() {
  std::vector<sim::NpcIndex> npcs;
  for (const auto& [npc, time] : walkers_) {
    if (time <= simulation_.now()) npcs.push_back(npc);
  }
  for (const sim::NpcIndex npc : npcs) Update(npc);
  return npcs;
}

}  // namespace belfry::engine
