#include "sim/behaviour/jump.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/behaviour/driver_changes.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/state_machine.h"
#include "sim/behaviour/stranding.h"

namespace belfry::sim {
namespace {

// It stays where it is, and forgets its walk.
void JumpWhileTalking(SimState& state, NpcIndex index) {
  Npc& npc = state.npcs[index];
  const Assignment assignment = state.drivers.InForce(state.ViewOf(index));
  const bool new_driver = !assignment.IsSameAs(state.drivers.AssignmentOf(index));
  const bool had_walk = npc.has_walk();
  state.Assign(index, assignment);
  if (new_driver) ExcuseForDueEntry(state, index);
  DropWalk(state, index);
  ReviewStranding(state, index);
  state.Schedule(index, state.now + kInstant);  // It may be closing time.
  if (had_walk || new_driver) state.EnterState(index, State::kTalking, Cause::kJump);
  state.Notify(index, Notice::kDiverted);
}

void LandOn(SimState& state, NpcIndex index, const Decision& decision, Cause cause) {
  Stand(state, index, decision, State::kAtPlace, cause);
  GameTime next =
      std::min(decision.appointment.next_set_off, state.context.NextWayChange(state.now));
  // Closed ways were judged from its home, and it may have other ways from here.
  if (state.MayWaysBeClosed()) next = state.now;
  if (!state.drivers.empty()) {
    next = std::min(next, state.drivers.NextChange(state.ViewOf(index)));
    if (state.drivers.Catch(state.ViewOf(index))) {
      state.Notify(index, Notice::kDiverted);
      ReviewDriver(state, index);
    }
  }
  state.Schedule(index, std::max(next, state.now + kInstant));
}

}  // namespace

void JumpTo(SimState& state, GameTime time) {
  if (state.listeners.jump) state.listeners.jump(time);
  state.now = time;
  state.wheel = TimingWheel(time);
  state.context.cache().KeepOnlyAround(time);
  RemoveExpired(state);
  for (auto& [npc_id, absence] : state.absences) absence.place.reset();
  state.seats.Clear([&](NpcIndex index) { return state.npcs[index].state == State::kTalking; });
  std::vector<NpcIndex> landing;
  for (const NpcIndex index : state.roster().by_id()) {
    Npc& npc = state.npcs[index];
    npc.next_event = kNever;
    EndExcuse(state, index);
    if (npc.driver == Driver::kGame) continue;
    if (npc.state == State::kTalking) {
      JumpWhileTalking(state, index);
    } else {
      landing.push_back(index);
    }
  }
  Land(state, landing, Cause::kJump);
}

void Land(SimState& state, std::span<const NpcIndex> npcs, Cause cause) {
  std::vector<std::pair<GameTime, NpcIndex>> contesting;
  for (const NpcIndex index : npcs) {
    const Assignment assignment = state.drivers.InForce(state.ViewOf(index));
    const bool new_driver = !assignment.IsSameAs(state.drivers.AssignmentOf(index));
    state.Assign(index, assignment);
    if (new_driver) state.Notify(index, Notice::kAppearance);
    if (new_driver || assignment.driver != Driver::kTimetable)
      state.Notify(index, Notice::kDiverted);
    const Decision decision = Decide(state, index, state.now, EntryLookup::kInForce);
    if (decision.contested) {
      contesting.emplace_back(decision.task_start, index);
    } else {
      LandOn(state, index, decision, cause);
    }
  }
  std::ranges::stable_sort(contesting, {}, &std::pair<GameTime, NpcIndex>::first);
  for (const auto& [start, index] : contesting) {
    LandOn(state, index, Decide(state, index, state.now, EntryLookup::kInForce), cause);
  }
}

}  // namespace belfry::sim
