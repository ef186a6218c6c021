#include "sim/warm_up.h"

namespace belfry::sim {
namespace {

constexpr GameDuration kAheadOfMidnight = std::chrono::hours(2);

bool PrepareFor(const Simulation& simulation, Closure closure) {
  return closure != simulation.state().closure() && simulation.context().router().Prepare(closure);
}

}  // namespace

bool PrepareForFlags(const Simulation& simulation, std::span<const FlagIndex> toggled) {
  ScheduleContext after(simulation.context(), /*npcs=*/{});
  for (const FlagIndex flag : toggled) after.SetFlag(flag, !simulation.context().IsOn(flag));
  return PrepareFor(simulation, after.ClosureAt(simulation.now()));
}

bool PrepareForMidnight(const Simulation& simulation) {
  const GameTime change = simulation.context().NextWayChange(simulation.now());
  return change <= simulation.now() + kAheadOfMidnight &&
         PrepareFor(simulation, simulation.context().ClosureAt(change));
}

}  // namespace belfry::sim
