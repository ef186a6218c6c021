#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <vector>

#include "nav/grid.h"
#include "sim/state/npc_view.h"

namespace belfry::sim {

// Finds the raids whose areas may have an NPC in them, at a cost that does not follow their number.
class RaidIndex {
 public:
  using Serials = absl::InlinedVector<Serial, 2>;

  void Add(const Raid& raid);
  void Remove(const Raid& raid);  // As it was added.

  // Those that may catch the NPC now or before its next transition, in no order.
  Serials Near(const NpcView& view) const;

 private:
  static constexpr int32_t kCellMm = 1'000'000;

  nav::Grid areas_{kCellMm};
  std::vector<std::optional<Serial>> in_grid_;      // By the grid's id.
  absl::flat_hash_map<uint32_t, Serials> by_seed_;  // Of the ids that they name.
  Serials everywhere_;
};

}  // namespace belfry::sim
