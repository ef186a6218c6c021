#pragma once

#include <optional>

#include "unit/sim/support/reference/oracle.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {

// Answers the reference model from a town. The model numbers NPCs as the world does.
class SimulationOracle : public reference::Oracle {
 public:
  explicit SimulationOracle(const Town& town) : town_(town), everyone_(town.simulation().Copy()) {}

  std::optional<NpcIndex> IndexOf(size_t npc) const;  // Unset while it is removed.

  Point OwnSpot(size_t npc, MarkerIndex marker, const content::Place& place) const override;
  reference::WanderPoint PointAt(const reference::Wandering& wandering, int64_t time,
                                 bool due) const override;
  reference::Sighting See(size_t npc) const override;

 private:
  const Town& town_;
  Simulation everyone_;  // The town before anyone was removed.
};

}  // namespace belfry::sim
