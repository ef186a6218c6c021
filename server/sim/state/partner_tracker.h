#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "sim/state/npc.h"
#include "sim/state/roster.h"

namespace belfry::sim {

struct Partner {
  NpcIndex npc;
  Point at;

  bool operator==(const Partner&) const = default;
};

// An NPC at its spot has as partners those of its plan's `with` who are at their own spots at the
// same marker.
std::vector<Partner> PartnersOf(const Roster& roster, std::span<const Npc> npcs, NpcIndex npc);

// Detects changes to an NPC's partners, which are caused by other NPCs' transitions. It keeps a
// reverse index from the seed of each id in a `with` to the NPCs that name it.
class PartnerTracker {
 public:
  // Whether a transition of this NPC must be reported.
  bool IsConcernedWith(const Npc& npc) const {
    return !waiters_.empty() || (npc.exists() && !npc.act->with.empty());
  }

  // Calls `changed` for each other NPC whose partners changed.
  void OnTransition(const Roster& roster, std::span<const Npc> npcs, NpcIndex npc,
                    absl::FunctionRef<void(NpcIndex)> changed);

 private:
  struct Waiter {
    absl::InlinedVector<uint32_t, 4> seeds;
    std::vector<Partner> partners;
  };

  void StopWaiting(NpcIndex npc);

  absl::flat_hash_map<NpcIndex, Waiter> waiters_;
  absl::flat_hash_map<uint32_t, absl::InlinedVector<NpcIndex, 4>> waiting_for_;  // Each is sorted.
};

}  // namespace belfry::sim
