#include "sim/behaviour/flag_changes.h"

#include <utility>

#include "base/sorted_set.h"
#include "sim/behaviour/detours.h"
#include "sim/behaviour/replan.h"

namespace belfry::sim {
namespace {

// `change` returns the flags that it has toggled.
void ReplanForFlags(SimState& state, Replan& replan,
                    absl::FunctionRef<std::vector<FlagIndex>()> change) {
  // At midnight walkers have routes for the day before, so a change to that day's ways counts too.
  const auto closures = [&] {
    return std::pair(state.context.ClosureAt(state.now - kInstant), state.closure());
  };
  const auto before = closures();
  AnnounceFlags(state, change());
  if (closures() != before) ReviewWalks(state, WayChange::kClosure);
  replan.Finish();
}

}  // namespace

ChangedInputs InputsOf(std::span<const FlagChange> changes) {
  std::vector<FlagIndex> flags;
  for (const FlagChange& change : changes) flags.push_back(change.flag);
  return {.flags = base::SortedSet(std::move(flags))};
}

// A restart replays the past with the new settings. So one that toggles nothing, since it only
// overrides the clock or gives a flag back to it, outdates the saved places too.
void ChangeFlags(SimState& state, std::span<const FlagChange> changes) {
  state.context.SetClock(state.now);  // For a flag that is reset. It toggles none.
  const ChangedInputs toggled{.flags = Flags(state.context.flags()).Change(changes)};
  Replan replan(state, DependentsOf(state, toggled));
  replan.OutdatePlaces();
  if (const ChangedInputs set = InputsOf(changes); set.flags != toggled.flags) {
    for (const NpcIndex index : DependentsOf(state, set)) state.Notify(index, Notice::kReplanned);
  }
  ReplanForFlags(state, replan, [&] { return state.context.ChangeFlags(changes); });
}

void SetFlagsByClock(SimState& state) {
  const ChangedInputs toggled{.flags = Flags(state.context.flags()).SetClock(state.now)};
  if (toggled.flags.empty()) return void(state.context.SetClock(state.now));
  Replan replan(state, DependentsOf(state, toggled));
  ReplanForFlags(state, replan, [&] { return state.context.SetClock(state.now); });
}

void AnnounceFlags(const SimState& state, std::span<const FlagIndex> toggled) {
  if (!state.listeners.flag) return;
  for (const FlagIndex flag : toggled) state.listeners.flag(flag);
}

}  // namespace belfry::sim
