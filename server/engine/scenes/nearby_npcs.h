#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <span>
#include <vector>

#include "sim/simulation.h"

namespace belfry::engine {

// The NPCs in a box, and when each walker will come into it, so that those on their way cost
// nothing until then.
class NearbyNpcs {
 public:
  explicit NearbyNpcs(const sim::Simulation& simulation) : simulation_(simulation) {}

  // `candidates` has all who are in the box, or will be before their next transition.
  void Reset(const nav::Box& box, std::span<const sim::NpcIndex> candidates);

  // Call it after each change to an NPC that is or may be a candidate.
  void Update(sim::NpcIndex npc);

  // These may have a few more, which have just left.
  std::vector<sim::NpcIndex> Everyone();
  std::vector<sim::NpcIndex> Walkers();

 private:
  const sim::Simulation& simulation_;
  nav::Box box_;
  absl::flat_hash_set<sim::NpcIndex> standing_;
  absl::flat_hash_map<sim::NpcIndex, base::GameTime> walkers_;  // With when they are next in it.
};

}  // namespace belfry::engine
