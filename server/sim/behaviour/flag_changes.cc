#include "sim/behaviour/flag_changes.h"

#include <absl/functional/function_ref.h>

#include <utility>
#include <vector>

#include "sim/behaviour/detours.h"
#include "sim/behaviour/replan.h"

namespace belfry::sim {
namespace {

// `toggled` are the flags that `change` will toggle.
void ReplanForFlags(SimState& state, const std::vector<FlagIndex>& toggled,
                    absl::FunctionRef<void()> change) {
  if (toggled.empty()) return change();
  // At midnight walkers have routes for the day before, so a change to that day's ways counts too.
  const auto closures = [&] {
    return std::pair(state.context.ClosureAt(state.now - kInstant), state.closure());
  };
  Replan(state, Dependents(state.world(), toggled), [&] {
    const auto before = closures();
    change();
    AnnounceFlags(state, toggled);
    if (closures() != before) ReviewWalks(state, WayChange::kClosure);
  });
}

}  // namespace

void ChangeFlags(SimState& state, std::span<const FlagChange> changes) {
  state.context.SetClock(state.now);  // For a flag that is reset. It toggles none.
  ReplanForFlags(state, Flags(state.context.flags()).Change(changes),
                 [&] { state.context.ChangeFlags(changes); });
}

void SetFlagsByClock(SimState& state) {
  ReplanForFlags(state, Flags(state.context.flags()).SetClock(state.now),
                 [&] { state.context.SetClock(state.now); });
}

void AnnounceFlags(const SimState& state, std::span<const FlagIndex> toggled) {
  if (!state.listeners.flag) return;
  for (const FlagIndex flag : toggled) state.listeners.flag(flag);
}

}  // namespace belfry::sim
