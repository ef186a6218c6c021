#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <utility>

#include "base/prefetch.h"
#include "sim/schedule/timetable.h"

namespace belfry::sim {

// The timetable's due slot for each NPC that hops, since it decides many times within one entry.
// It changes no result.
class SlotCache {
 public:
  // Null if it is not known.
  const Slot* Find(NpcIndex npc, GameTime time) const {
    const auto found = slots_.find(npc);
    if (found == slots_.end()) return nullptr;
    const auto& [since, slot] = found->second;
    return since <= time && time < slot.next_set_off ? &slot : nullptr;
  }

  // For a slot that is due at `time`, and that Find has just missed.
  void Add(NpcIndex npc, GameTime time, const Slot& slot) { slots_[npc] = {time, slot}; }

  // Call it when the timetable may have changed.
  void Forget(NpcIndex npc) { slots_.erase(npc); }

  void Prefetch(NpcIndex npc) const { base::PrefetchLookup(slots_, npc); }

 private:
  absl::flat_hash_map<NpcIndex, std::pair<GameTime, Slot>> slots_;
};

}  // namespace belfry::sim
