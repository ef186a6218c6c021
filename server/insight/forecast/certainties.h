#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "insight/forecast/certainty_tracker.h"
#include "insight/forecast/known_npcs.h"
#include "insight/forecast/scope.h"

namespace belfry::insight {

// The certainty trackers of some NPCs and of their leaders at any depth. It passes a leader's
// uncertainty on to its followers. The updates return the NPCs whose certainty has changed.
class Certainties {
 public:
  // See CertaintyTracker for `jump`.
  Certainties(const sim::Simulation& simulation, const ForecastScope& scope, bool jump)
      : simulation_(simulation), scope_(scope), jump_(jump) {}

  size_t size() const { return nodes_.size(); }

  void Track(const KnownNpc& npc);
  void OnReturn(sim::NpcIndex npc);

  // The NPC must be tracked.
  Doubt DoubtOf(sim::NpcIndex npc) const;

  // Call whenever an NPC or its seat changes, whether it is tracked or not.
  std::vector<sim::NpcIndex> Update(sim::NpcIndex npc);

  // For what changes through the passing of time alone.
  std::vector<sim::NpcIndex> UpdateOverTime();

 private:
  struct Node {
    std::optional<CertaintyTracker> tracker;  // Unset while the NPC is removed.
    std::vector<Node*> leaders;
    std::vector<Node*> followers;
  };

  void UpdateFrom(Node& first, std::vector<sim::NpcIndex>& changed);
  const CertaintyTracker* LeastCertainLeaderOf(const Node& node, sim::NpcIndex npc) const;
  bool DependsOn(sim::NpcIndex npc, sim::NpcIndex leader) const;

  const sim::Simulation& simulation_;
  const ForecastScope& scope_;
  bool jump_;
  std::map<std::string, Node> nodes_;  // By id.
  absl::flat_hash_map<sim::NpcIndex, Node*> by_index_;
};

}  // namespace belfry::insight
