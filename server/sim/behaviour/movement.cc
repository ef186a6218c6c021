#include "sim/behaviour/movement.h"

#include <algorithm>

#include "sim/behaviour/decision.h"

namespace belfry::sim {
namespace {

// An NPC hurries if at normal speed it would arrive more than `late_minutes` after its deadline.
State ChoosePace(GameTime now, GameDuration walk, GameTime deadline,
                 const content::Tuning& tuning) {
  return now + walk > deadline + tuning.late_after ? State::kHurrying : State::kWalking;
}

int64_t SpeedPermille(State pace, const content::Tuning& tuning) {
  return pace == State::kHurrying ? tuning.hurry_permille : 1000;
}

// How much of a moving NPC's `walk_left` it has covered.
GameDuration NormalTimeCovered(const Npc& npc, GameTime now, const content::Tuning& tuning) {
  const int64_t speed = SpeedPermille(npc.state, tuning);
  const GameDuration elapsed = now - npc.departed;
  const GameDuration whole = npc.arrival - npc.departed;
  if (nav::ShareRoundedUp(npc.walk_left, 1000, speed) == whole) {
    return nav::ShareRoundedDown(elapsed, speed, 1000);
  }
  // A reload has changed the hurry factor since it set off.
  return nav::ShareRoundedDown(npc.walk_left, elapsed.count(), whole.count());
}

}  // namespace

Trip TripTo(const SimState& state, NpcIndex index, const Spot& spot) {
  return Planner(state.context, index)
      .TripTo(spot, state.npcs[index].place, state.ViewOf(index).origin(), state.closure());
}

void SetOff(SimState& state, NpcIndex index) {
  const Npc& npc = state.npcs[index];
  SetOffAt(state, index, ChoosePace(state.now, npc.walk_left, npc.deadline, state.world().tuning));
}

void SetOffAt(SimState& state, NpcIndex index, State pace) {
  Npc& npc = state.npcs[index];
  const content::Tuning& tuning = state.world().tuning;
  npc.stay = {};
  npc.departed = state.now;
  npc.arrival = state.now + nav::ShareRoundedUp(npc.walk_left, 1000, SpeedPermille(pace, tuning));
  state.EnterState(index, pace, Cause::kSetOff);
  state.ScheduleBy(index, std::min(npc.arrival, state.ViewOf(index).DoorFrom(state.now)));
}

void Halt(SimState& state, NpcIndex index) {
  Npc& npc = state.npcs[index];
  if (!npc.moving()) return;
  const Walk walk = state.ViewOf(index).walk();
  const Origin here = state.ViewOf(index).PresentOrigin();
  npc.walk_left -= NormalTimeCovered(npc, state.now, state.world().tuning);
  state.overrides.SetCourse(index, npc, nav::WayAlong(walk.RouteAfter(state.now)));
  state.overrides.SetPlace(index, npc, npc.place, here);
}

void DropWalk(SimState& state, NpcIndex index) {
  state.npcs[index].walk_left = {};
  state.overrides.SetCourse(index, state.npcs[index], {});
}

// A walk to where a marker was before a reload does not count as an arrival at that marker, nor
// does a stranded NPC's. A way may have opened while that one walked, so it is excused.
void Arrive(SimState& state, NpcIndex index) {
  Npc& npc = state.npcs[index];
  const bool is_elsewhere =
      npc.stranded || (npc.goal_marker_moved && DueSpot(state, index) != npc.goal);
  state.overrides.SetPlace(index, npc, npc.stranded ? npc.place : npc.goal, npc.OriginAtGoal());
  DropWalk(state, index);
  if (npc.stranded) npc.excused = true;
  state.EnterState(index, State::kAtPlace, is_elsewhere ? Cause::kStayed : Cause::kArrived);
}

}  // namespace belfry::sim
