#pragma once

#include <absl/container/flat_hash_set.h>

#include <memory>
#include <span>

#include "sim/npc.h"

namespace belfry::sim {

// Owns the acts that NPCs may point to and that the present world does not have: those of orders,
// raids and earlier worlds.
class KeptActs {
 public:
  void Keep(const std::shared_ptr<const Act>& act) { acts_.insert(act); }
  void KeepAllOf(const World& world);

  // Drops those that no NPC has. It looks only once they have piled up.
  void Prune(std::span<const Npc> npcs);

 private:
  absl::flat_hash_set<std::shared_ptr<const Act>> acts_;
  size_t after_pruning_ = 0;
};

}  // namespace belfry::sim
