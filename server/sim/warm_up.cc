#include "sim/warm_up.h"

namespace belfry::sim {
namespace {

constexpr GameDuration kAheadOfMidnight = std::chrono::hours(2);
constexpr int kWalkersPerSlice = 50;

bool PrepareFor(const Simulation& simulation, Closure closure) {
  return closure != simulation.state().closure() && simulation.context().router().Prepare(closure);
}

}  // namespace

bool PrepareForFlags(const Simulation& simulation, std::span<const FlagIndex> toggled) {
  ScheduleContext after(simulation.context(), /*npcs=*/{});
  for (const FlagIndex flag : toggled) after.SetFlag(flag, !simulation.context().IsOn(flag));
  return PrepareFor(simulation, after.ClosureAt(simulation.now()));
}

bool PrepareToSaveWalkers(const Simulation& simulation, NpcIndex& next) {
  const size_t end = simulation.roster().index_limit();
  for (int walkers = 0; next < end && walkers < kWalkersPerSlice; ++next) {
    if (!simulation.npc(next).on_usual_route()) continue;
    simulation.ViewOf(next).route();
    ++walkers;
  }
  return next < end;
}

bool PrepareForMidnight(const Simulation& simulation) {
  const GameTime change = simulation.context().NextWayChange(simulation.now());
  return change <= simulation.now() + kAheadOfMidnight &&
         PrepareFor(simulation, simulation.context().ClosureAt(change));
}

}  // namespace belfry::sim
