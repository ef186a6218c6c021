#include "sim/behaviour/stranding.h"

#include <memory>
#include <optional>
#include <utility>

#include "sim/behaviour/excuses.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/state_machine.h"

namespace belfry::sim {
namespace {

// A stranded NPC does nothing of the plan that it is cut off from, nor of the one before.
const Plan& Waiting() {
  static const Plan plan{.act = Act{.mode = Mode::kVisit}};
  return plan;
}

// Returns whether a watcher could tell.
bool TakeUpWaiting(SimState& state, NpcIndex index, Decision decision, const Point& goal) {
  Appointment& due = decision.appointment;
  const Point here = state.ViewOf(index).origin().point;
  due.plan = &Waiting();
  due.until = kNever;
  decision.following.reset();
  due.stop = {{due.stop.spot.marker, goal}, nav::Heading(here, goal).value_or(0)};
  const bool changed = TakeUp(state, index, decision);
  state.npcs[index].stranded = true;
  return changed;
}

// Sets off for the nearest open point, and returns false if the NPC is there without a walk.
bool StepOut(SimState& state, NpcIndex index, const Decision& decision) {
  Npc& npc = state.npcs[index];
  nav::Router& router = state.context.router();
  const Origin here = state.ViewOf(index).origin();
  const std::optional<Spot> open = router.NearestOpenSpot(here, state.closure());
  if (!open || open->point == here.point) return false;
  std::optional<Way> way = router.Find({here.point}, *open, state.closure());
  if (!way) return false;
  const GameDuration time =
      Planner(state.context, index)
          .TimeFor(way->length, {npc.place.marker, open->point}, npc.place, here);
  if (time == GameDuration(0)) {
    state.overrides.SetPlace(index, npc, npc.place, {open->point});
    npc.stranded = false;  // So that Strand announces the move.
    return false;
  }
  TakeUpWaiting(state, index, decision, open->point);
  const GameTime arrival = state.now + time;
  npc.deadline = arrival > decision.appointment.hurry_after ? kLongAgo : arrival;
  npc.walk_left = time;
  state.overrides.SetCourse(index, npc, *std::move(way));
  SetOff(state, index);
  return true;
}

}  // namespace

void Strand(SimState& state, NpcIndex index, const Decision& decision) {
  const Point before = state.ViewOf(index).origin().point;
  if (StepOut(state, index, decision)) return;
  const Npc& npc = state.npcs[index];
  const Appointment& due = decision.appointment;
  const bool has_moved = state.ViewOf(index).origin().point != before;
  const int instant_moves = has_moved ? npc.instant_moves + 1 : 0;
  const bool was_waiting = npc.stranded && npc.state == State::kAtPlace;
  const bool changed = TakeUpWaiting(state, index, decision, due.stop.spot.point);
  if (changed || !was_waiting) state.EnterState(index, State::kAtPlace, Cause::kStranded);
  ScheduleNextDecision(state, index, instant_moves, due.next_set_off);
}

void ReviewStranding(SimState& state, NpcIndex index) {
  Npc& npc = state.npcs[index];
  if (!npc.stranded || npc.state != State::kTalking || npc.has_walk()) return;
  ExtendExcuse(state, index, DueAppointment(state, index).start);
  if (IsCutOff(state.context, state.ViewOf(index).origin(), npc.goal, state.closure())) return;
  npc.stranded = false;
  state.Notify(index, Notice::kAppearance);
}

}  // namespace belfry::sim
