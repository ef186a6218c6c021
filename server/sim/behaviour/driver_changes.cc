#include "sim/behaviour/driver_changes.h"

#include <algorithm>
#include <iterator>

#include "sim/behaviour/company/following.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/movement.h"

namespace belfry::sim {

bool TakeStrongestDriver(SimState& state, NpcIndex index,
                         const std::optional<NextFree>& next_free) {
  Drivers& drivers = state.drivers;
  const NpcView view = state.ViewOf(index);
  if (drivers.Catch(view)) state.Notify(index, Notice::kDiverted);
  const Assignment strongest = drivers.Strongest(view, next_free.value_or(NextFreeOf(view)));
  if (strongest.IsSameAs(drivers.AssignmentOf(index))) return false;
  ChangeDriver(state, index, strongest);
  return true;
}

void ChangeDriver(SimState& state, NpcIndex index, Assignment assignment) {
  Npc& npc = state.npcs[index];
  Halt(state, index);
  DropWalk(state, index);
  npc.wants_seat = false;
  npc.stranded = false;
  state.SetUntil(index, kNever);
  SetLeaders(state, index, {});
  state.seats.ForgetRefusals(index);
  assignment.start = state.drivers.StartOf(assignment, state.ViewOf(index));
  state.Assign(index, assignment);
  const bool talks_on = npc.state == State::kTalking && assignment.driver < Driver::kRaid;
  if (npc.state == State::kTalking && state.drivers.HasStart(assignment)) {
    EndExcuse(state, index);  // A talk makes it late for such an order, as it would for an entry.
  } else if (talks_on) {
    ExcuseForDueEntry(state, index);
  } else {
    Excuse(state, index, std::nullopt);
  }
  state.EnterState(index, talks_on ? State::kTalking : State::kAtPlace, Cause::kDriver);
  state.Notify(index, Notice::kDiverted);
  if (talks_on && !npc.has_talker) state.companions_to_review.push_back(index);
}

std::vector<NpcIndex> RemoveExpired(SimState& state) {
  std::vector<NpcIndex> npcs;
  while (const auto expiry = state.drivers.FirstExpiry()) {
    const auto [time, serial] = *expiry;
    if (time > state.now) break;
    if (state.listeners.expiry) state.listeners.expiry(serial);
    std::ranges::copy(state.RemoveDriver(serial), std::back_inserter(npcs));
  }
  return npcs;
}

}  // namespace belfry::sim
