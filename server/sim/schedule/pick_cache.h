#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/types.h"

namespace belfry::sim {

// The plans that each NPC has picked for its last few entries with partners. An NPC looks at each
// entry three times, and would read every partner's timetable each time. It changes no result.
class PickCache {
 public:
  // Of one entry on one day. `revision` is that of ScheduleContext.
  struct Key {
    GameTime start = kNever;
    uint32_t revision = 0;
    uint16_t entry = 0;  // Its position in the day.

    bool operator==(const Key&) const = default;
  };

  // The position of the plan in its entry.
  std::optional<uint8_t> Find(NpcIndex npc, const Key& key) const {
    if (npc / kNpcsPerPage >= pages_.size() || pages_[npc / kNpcsPerPage].empty()) return {};
    const Slot& slot = pages_[npc / kNpcsPerPage][SlotOf(npc, key)];
    return slot.key == key ? std::optional(slot.plan) : std::nullopt;
  }

  void Add(NpcIndex npc, const Key& key, uint8_t plan) {
    if (npc / kNpcsPerPage >= pages_.size()) pages_.resize(npc / kNpcsPerPage + 1);
    std::vector<Slot>& page = pages_[npc / kNpcsPerPage];
    page.resize(kNpcsPerPage * kSlotsPerNpc);
    page[SlotOf(npc, key)] = {key, plan};
  }

 private:
  static constexpr size_t kNpcsPerPage = 32;
  static constexpr size_t kSlotsPerNpc = 3;

  struct Slot {
    [[no_unique_address]] Key key;
    uint8_t plan = 0;
  };

  static size_t SlotOf(NpcIndex npc, const Key& key) {
    return npc % kNpcsPerPage * kSlotsPerNpc + key.entry % kSlotsPerNpc;
  }

  std::vector<std::vector<Slot>> pages_;
};

}  // namespace belfry::sim
