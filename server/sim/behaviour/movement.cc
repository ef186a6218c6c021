#include "sim/behaviour/movement.h"

#include <algorithm>
#include <utility>

#include "sim/behaviour/decision.h"
#include "sim/spots/straight_line.h"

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

// A hop that is shorter than the time it has is walked more slowly.
Trip TripFor(const SimState& state, NpcIndex index, const Appointment& due) {
  const Spot& goal = due.stop.spot;
  if (!due.hop || state.npcs[index].place.marker != goal.marker) return TripTo(state, index, goal);
  const Origin here = state.ViewOf(index).origin();
  if (here.point == goal.point) return TripTo(state, index, goal);
  if (here.point != due.hop->from) {
    // The rest of a hop is straight too, even where other ground is cheaper.
    const Footing footing = FootingAt(state.world(), here.point);
    const bool is_in_sight = IsOnGround(footing) &&
                             nav::Distance(here.point, goal.point) <= due.hop->longest_mm &&
                             CanWalkStraight(state.world(), footing, goal.point);
    if (!is_in_sight) return TripTo(state, index, goal);
  }
  Way way = StraightWay(state.world(), here.point, goal.point);
  const GameDuration time =
      Planner(state.context, index).TimeFor(way.length, goal, {goal.marker, here.point}, here);
  const bool begins_hop = here.point == due.hop->from;
  return {begins_hop ? std::max(time, due.start - state.now) : time, std::move(way)};
}

void SetGoal(Npc& npc, const Stop& stop) {
  npc.goal = stop.spot;
  npc.facing = stop.facing;
  npc.goal_between_places = stop.between_places;
  npc.goal_marker_moved = false;
}

GameDuration NormalTimeOf(GameDuration time, State pace, const content::Tuning& tuning) {
  return nav::ShareRoundedDown(time, SpeedPermille(pace, tuning), 1000);
}

void SetOff(SimState& state, NpcIndex index) {
  Npc& npc = state.npcs[index];
  if (npc.hop) npc.deadline = std::max(npc.deadline, state.now + npc.walk_left);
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

void StopWalking(SimState& state, NpcIndex index) {
  const bool talks = state.npcs[index].state == State::kTalking;
  Halt(state, index);
  DropWalk(state, index);
  state.EnterState(index, talks ? State::kTalking : State::kAtPlace, Cause::kStayed);
}

// A walk to where a marker was before a reload does not count as an arrival at that marker, nor
// does one that ends between places. A way may have opened while a stranded NPC walked, so it is
// excused.
void Arrive(SimState& state, NpcIndex index) {
  Npc& npc = state.npcs[index];
  const bool keeps_place = npc.stranded || npc.goal_between_places;
  const bool is_elsewhere =
      keeps_place || (npc.goal_marker_moved && DueSpot(state, index) != npc.goal);
  state.overrides.SetPlace(index, npc, keeps_place ? npc.place : npc.goal, npc.OriginAtGoal());
  DropWalk(state, index);
  if (npc.stranded) npc.excused = true;
  const bool undirected = npc.undirected;  // That held for all of the walk, and so for its end.
  state.EnterState(index, State::kAtPlace, is_elsewhere ? Cause::kStayed : Cause::kArrived);
  npc.undirected = undirected;
}

}  // namespace belfry::sim
