#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <span>
#include <string>
#include <vector>

#include "sim/npc.h"
#include "sim/roster.h"

namespace belfry::sim {

struct Partner {
  NpcIndex npc;
  Point at;

  bool operator==(const Partner&) const = default;
};

// Those of an NPC's `with` who stand at its marker, if it is there itself.
std::vector<Partner> PartnersOf(const Roster& roster, std::span<const Npc> npcs, NpcIndex npc);

// Notices when an NPC's partners come and go, which is no event of its own.
class Company {
 public:
  // Must be told of every transition. Calls `changed` for the others whose partners that changes.
  void OnTransition(const Roster& roster, std::span<const Npc> npcs, NpcIndex npc,
                    absl::FunctionRef<void(NpcIndex)> changed);

 private:
  struct Waiter {
    std::vector<std::string> with;
    std::vector<Partner> partners;
  };

  void StopWaiting(NpcIndex npc);

  absl::flat_hash_map<NpcIndex, Waiter> waiters_;
  absl::flat_hash_map<std::string, absl::btree_set<NpcIndex>> waiting_for_;
};

}  // namespace belfry::sim
