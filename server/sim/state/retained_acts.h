#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>

#include "sim/state/npc.h"

namespace belfry::sim {

// Keeps alive the acts that NPCs may point to and that the current world does not own: those of
// orders, raids and earlier worlds.
class RetainedActs {
 public:
  void Keep(const Shared<Act>& act) { acts_.try_emplace(act.get(), act); }
  bool Keeps(const Act* act) const { return acts_.contains(act); }
  void KeepIfKeptBy(const RetainedActs& other, const Act* act);

  // Garbage collection: drops the acts that no NPC points to. Amortised: it scans only once their
  // number has doubled.
  void Prune(std::span<const Npc> npcs);

 private:
  absl::flat_hash_map<const Act*, Shared<Act>> acts_;
  size_t after_pruning_ = 0;
};

}  // namespace belfry::sim
