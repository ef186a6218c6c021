#include "sim/behaviour/jump.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/behaviour/company/following.h"
#include "sim/behaviour/driver_changes.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/flag_changes.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/population.h"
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
  if (new_driver) SetLeaders(state, index, {});
  if (new_driver) ExcuseForDueEntry(state, index);
  state.follows.Outdate(index);
  if (!npc.has_talker) state.companions_to_review.push_back(index);
  DropWalk(state, index);
  ReviewStranding(state, index);
  state.Schedule(index, state.now + kInstant);  // It may be closing time.
  if (had_walk || new_driver) state.EnterState(index, State::kTalking, Cause::kJump);
  state.Notify(index, Notice::kDiverted);
}

void LandOn(SimState& state, NpcIndex index, const Decision& decision) {
  const Cause cause = state.npcs[index].exists() ? Cause::kJump : Cause::kSpawned;
  Stand(state, index, decision, State::kAtPlace, cause);
  GameTime next =
      std::min(decision.appointment.next_set_off, state.context.NextWayChange(state.now));
  // Closed ways were judged from its home, and it may have other ways from here.
  if (state.MayWaysBeClosed()) next = state.now;
  if (decision.following && state.npcs[decision.following->leader].moving()) next = state.now;
  if (!state.drivers.empty()) {
    next = std::min(next, state.drivers.NextChange(state.ViewOf(index)));
    if (state.drivers.Catch(state.ViewOf(index))) {
      state.Notify(index, Notice::kDiverted);
      ReviewDriver(state, index);
    }
  }
  state.Schedule(index, std::max(next, state.now + kInstant));
}

Decision DecisionInForce(const SimState& state, NpcIndex index) {
  return Decide(state, index, state.now, EntryLookup::kInForce);
}

// Whether the task in force has a plan that follows. It spares a decision that would come too soon.
bool MayFollowOnLanding(const SimState& state, NpcIndex index) {
  if (state.npcs[index].driver != Driver::kTimetable) {
    return SlotAt(state, index, state.now, EntryLookup::kInForce).may_follow;
  }
  return state.context.has_followers() &&
         MayFollow({Agenda(state.context, index).InForceAt(state.now).written().plans});
}

void LandAfterLeaders(SimState& state, NpcIndex index, absl::flat_hash_set<NpcIndex>& waiting) {
  if (waiting.erase(index) == 0) return;
  while (true) {
    const Decision decision = DecisionInForce(state, index);
    const auto leader = std::ranges::find_if(decision.leaders,
                                             [&](NpcIndex each) { return waiting.contains(each); });
    if (leader == decision.leaders.end()) return LandOn(state, index, decision);
    LandAfterLeaders(state, *leader, waiting);
  }
}

}  // namespace

void JumpTo(SimState& state, GameTime time) {
  if (state.listeners.jump) state.listeners.jump(time);
  state.now = time;
  state.wheel = TimingWheel(time);
  state.context.cache().KeepOnlyAround(time);
  AnnounceFlags(state, state.context.SetClock(time));
  RemoveExpired(state);
  const std::vector<NpcIndex> returned = Enrol(state, TakeReturning(state));
  for (auto& [npc_id, absence] : state.absences) absence.place.reset();
  state.seats.Clear([&](NpcIndex index) { return state.npcs[index].state == State::kTalking; });
  state.slots = {};
  JumpNpcs(state, state.roster().by_id());
  for (const NpcIndex index : returned) state.Notify(index, Notice::kDiverted);
  FinishInstant(state);
}

void JumpNpcs(SimState& state, std::span<const NpcIndex> npcs) {
  std::vector<NpcIndex> landing;
  for (const NpcIndex index : npcs) {
    state.Pause();
    Npc& npc = state.npcs[index];
    npc.next_event = kNever;
    EndExcuse(state, index);
    if (npc.driver == Driver::kGame) continue;
    if (npc.state == State::kTalking) {
      JumpWhileTalking(state, index);
    } else {
      if (npc.depends_on_leader) state.follows.Set(state.npcs, index, {}, {});
      landing.push_back(index);
    }
  }
  Land(state, landing);
}

void Land(SimState& state, std::span<const NpcIndex> npcs) {
  std::vector<NpcIndex> following;
  std::vector<std::pair<GameTime, NpcIndex>> contesting;
  for (const NpcIndex index : npcs) {
    const Assignment assignment = state.drivers.InForce(state.ViewOf(index));
    const bool new_driver = !assignment.IsSameAs(state.drivers.AssignmentOf(index));
    state.Assign(index, assignment);
    if (new_driver) state.Notify(index, Notice::kAppearance);
    if (new_driver || assignment.driver != Driver::kTimetable)
      state.Notify(index, Notice::kDiverted);
    if (MayFollowOnLanding(state, index)) {
      following.push_back(index);
    } else if (const Decision decision = DecisionInForce(state, index); decision.contested) {
      contesting.emplace_back(decision.task_start, index);
    } else {
      LandOn(state, index, decision);
    }
  }
  std::ranges::stable_sort(contesting, {}, &std::pair<GameTime, NpcIndex>::first);
  for (const auto& [start, index] : contesting) LandOn(state, index, DecisionInForce(state, index));
  absl::flat_hash_set<NpcIndex> waiting(following.begin(), following.end());
  for (const NpcIndex index : following) LandAfterLeaders(state, index, waiting);
}

}  // namespace belfry::sim
