#pragma once

#include <vector>

#include "sim/state/saved_place.h"
#include "sim/state/walk_overrides.h"

namespace belfry::sim {

// Maps each marker of one world to the next world's marker with its id, or else to its replacement.
class MarkerMap {
 public:
  MarkerMap(const World& before, const World& after);

  MarkerIndex operator()(MarkerIndex marker) const { return counterparts_[marker]; }

  // Returns whether the NPC's markers have other ids now.
  bool Translate(NpcIndex index, Npc& npc, WalkOverrides& overrides) const;
  void Translate(Absence& absence) const;

 private:
  void Translate(Spot& place, Origin& at) const;

  bool has_markers_;
  std::vector<MarkerIndex> counterparts_;
  std::vector<bool> renamed_;
  std::vector<bool> moved_;
};

}  // namespace belfry::sim
