#include "sim/behaviour/detours.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "sim/behaviour/company/following.h"
#include "sim/behaviour/decision.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/state_machine.h"
#include "sim/behaviour/stranding.h"

namespace belfry::sim {
namespace {

// Routes from a point in mid-walk may differ this near to it through rounding alone.
constexpr int64_t kSamePointMm = 10;

// Without a walking speed, a walk of a few steps and a door is very slow. So a detour takes at most
// this many times `travel_hours`.
constexpr int kLongestDetourInTravels = 4;

// The points at which a walk from `here` turns or has crossed a door.
std::vector<Point> TurnsOf(const Point& here, const Route* route, const Point& goal) {
  std::vector<Point> turns;
  if (route == nullptr) return turns;
  for (const Route::Step& step : route->steps) {
    const bool is_here = turns.empty() && step.point.space == here.space &&
                         nav::Distance(step.point, here) <= kSamePointMm;
    if (!is_here) turns.push_back(step.point);
  }
  if (!turns.empty() && turns.back() == goal) turns.pop_back();
  return turns;
}

// Whether an edit has moved the goal's marker, or has put a wall on the goal.
bool IsGoalGone(const World& world, const Npc& npc) {
  if (npc.goal_marker_moved) return true;
  const content::Marker& marker = world.markers[npc.goal.marker];
  return marker.triangle != ground::kNoTriangle &&
         !world.LevelOf(marker.at.space)->mesh->Locate(npc.goal.point);
}

// The normal time for `length` millimetres, at the speed of the walk that the NPC has.
GameDuration TimeAtPresentSpeed(const NpcView& view, int64_t length) {
  const content::Traits& traits = view.person().traits();
  if (traits.walk_mm_per_minute) return TimeAtSpeed(length, *traits.walk_mm_per_minute);
  const Npc& npc = view.npc;
  const int64_t whole = nav::LengthOf(view.origin().point, view.route().get(), npc.goal.point);
  return std::min(nav::ShareRoundedUp(npc.walk_left, length, std::max<int64_t>(whole, 1)),
                  std::max(npc.walk_left, kLongestDetourInTravels * traits.travel));
}

void GiveUpWalk(SimState& state, NpcIndex index) {
  StopWalking(state, index);
  if (state.npcs[index].state == State::kTalking) {
    ExtendExcuse(state, index, DueAppointment(state, index).start);
  }
}

// The time that the detour adds moves the deadline, so it is no cause to hurry after a talk or a
// restart either.
void TakeRoute(SimState& state, NpcIndex index, std::shared_ptr<const Route> route,
               GameDuration time) {
  Npc& npc = state.npcs[index];
  Halt(state, index);
  const GameDuration added = time - std::exchange(npc.walk_left, time);
  state.overrides.SetCourse(index, npc, nav::WayAlong(std::move(route)));
  if (added > GameDuration(0) && npc.state != State::kHurrying && npc.deadline != kLongAgo) {
    const GameTime arrival = state.now + time;
    npc.deadline = std::max(npc.deadline, std::min(npc.deadline + added, arrival));
    const Appointment due = DueAppointment(state, index);
    if (due.stop.spot == npc.goal && arrival > due.start) ExtendExcuse(state, index, due.start);
  }
  if (npc.moving()) SetOffAt(state, index, npc.state);
}

}  // namespace

void ReviewWalk(SimState& state, NpcIndex index, WayChange change) {
  state.Pause();
  const Npc& npc = state.npcs[index];
  if (!npc.has_walk()) return ReviewStranding(state, index);
  const NpcView view = state.ViewOf(index);
  nav::Router& router = state.context.router();
  const Closure closure = state.closure();
  if (npc.stranded) return GiveUpWalk(state, index);  // It may have a way now.
  const bool map_edited = change == WayChange::kMapEdited;
  if (npc.depends_on_leader && ReviewFollowersWalk(state, index, map_edited)) return;
  if (map_edited) {
    if (IsGoalGone(state.world(), npc)) return GiveUpWalk(state, index);
  } else if (npc.hop || (npc.on_usual_route() &&
                         router.ClosedOnBestRoute(view.origin(), npc.goal, closure).empty())) {
    return;
  }

  const Origin here = view.PresentOrigin();
  const std::optional<Way> way = router.Find(here, npc.goal, closure);
  if (!way) return GiveUpWalk(state, index);
  std::shared_ptr<const Route> best = router.RouteOf(*way, here, npc.goal);
  const std::shared_ptr<const Route> rest =
      npc.moving() ? view.walk().RouteAfter(state.now) : view.route();
  if (TurnsOf(here.point, best.get(), npc.goal.point) ==
      TurnsOf(here.point, rest.get(), npc.goal.point)) {
    return;
  }
  TakeRoute(state, index, std::move(best),
            std::max(kInstant, TimeAtPresentSpeed(view, way->length)));
}

void TurnTo(SimState& state, NpcIndex index, const Stop& stop) {
  Npc& npc = state.npcs[index];
  const NpcView view = state.ViewOf(index);
  const Origin here = view.PresentOrigin();
  nav::Router& router = state.context.router();
  const std::optional<Way> way = router.Find(here, stop.spot, state.closure());
  if (!way) {
    GiveUpWalk(state, index);
    return Reconsider(state, index);
  }
  const GameDuration time = std::max(kInstant, TimeAtPresentSpeed(view, way->length));
  Halt(state, index);
  SetGoal(npc, stop);
  npc.walk_left = time;
  if (npc.state == State::kWalking) npc.deadline = std::max(npc.deadline, state.now + time);
  state.overrides.SetCourse(index, npc, nav::WayAlong(router.RouteOf(*way, here, stop.spot)));
  SetOffAt(state, index, npc.state);
}

void ReviewWalks(SimState& state, WayChange change) {
  for (const NpcIndex index : state.roster().by_id()) ReviewWalk(state, index, change);
}

void AdaptToNewDay(SimState& state, NpcIndex index) {
  const Npc& npc = state.npcs[index];
  if (npc.driver == Driver::kGame) return;
  ReviewWalk(state, index, WayChange::kClosure);
  if (npc.state == State::kAtPlace) {
    ExcuseNextWalk(state, index);
  } else if (const Appointment due = DueAppointment(state, index); due.stop.spot != npc.goal) {
    ExtendExcuse(state, index, due.start);
  }
}

}  // namespace belfry::sim
