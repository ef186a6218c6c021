#pragma once

#include <vector>

#include "sim/types.h"

namespace belfry::sim {

// A set of NPCs that remembers the order in which they were added. It suits any size: it takes a
// bit for each index up to the largest.
class NpcSet {
 public:
  // Returns whether it is new.
  bool Add(NpcIndex npc) {
    if (npc >= has_.size()) has_.resize(npc + npc / 2 + 1);
    if (has_[npc]) return false;
    has_[npc] = true;
    npcs_.push_back(npc);
    return true;
  }

  // The cost follows its size.
  void Clear() {
    for (const NpcIndex npc : npcs_) has_[npc] = false;
    npcs_.clear();
  }

  bool contains(NpcIndex npc) const { return npc < has_.size() && has_[npc]; }
  size_t size() const { return npcs_.size(); }
  const std::vector<NpcIndex>& list() const { return npcs_; }

 private:
  std::vector<bool> has_;
  std::vector<NpcIndex> npcs_;
};

}  // namespace belfry::sim
