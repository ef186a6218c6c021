#pragma once

#include <vector>

#include "sim/state/listeners.h"
#include "sim/state/npc_set.h"

namespace belfry::watch {

// What has happened to NPCs that watchers have yet to be told of.
struct NpcChanges {
  void Note(const sim::Transition& transition) {
    changed.Add(transition.npc);
    if (transition.cause == sim::Cause::kRemoved) removed.push_back(transition.npc);
    if (transition.cause == sim::Cause::kSpawned) spawned.push_back(transition.npc);
  }

  void Note(sim::NpcIndex npc, sim::Notice notice) {
    if (notice == sim::Notice::kProfile) new_profiles.push_back(npc);
    if (notice == sim::Notice::kProfile || notice == sim::Notice::kAppearance) changed.Add(npc);
  }

  sim::NpcSet changed;  // It has all of the others.
  std::vector<sim::NpcIndex> removed;
  std::vector<sim::NpcIndex> spawned;
  std::vector<sim::NpcIndex> new_profiles;
};

}  // namespace belfry::watch
