#include "sim/behaviour/company/follower_walks.h"

#include <absl/container/inlined_vector.h>

#include <chrono>
#include <memory>
#include <utility>

#include "sim/behaviour/company/leader_lookup.h"
#include "sim/spots/formation.h"
#include "sim/spots/straight_line.h"

namespace belfry::sim {
namespace {

// With no level to show the walls, a follower cuts across country only this far.
constexpr int64_t kShortCutMm = 3000;

constexpr int kInterceptBisections = 8;

using TimedPoints = absl::InlinedVector<TimedPoint, 32>;

// A door at the very start of a walk is still ahead.
TimedPoints RestOf(const NpcView& view) {
  const Walk walk = view.walk();
  const bool has_begun = view.npc.departed < view.now;
  TimedPoints rest = {{has_begun ? walk.PositionAt(view.now) : walk.PointOf(0), false, view.now}};
  for (size_t i = 1; i < walk.size(); ++i) {
    const TimedPoint next{walk.PointOf(i), walk.IsBehindDoor(i), walk.TimeOf(i)};
    const bool is_repeat = !next.door && next.point == rest.back().point && i + 1 < walk.size();
    if (!is_repeat && (!has_begun || next.time > view.now)) rest.push_back(next);
  }
  return rest;
}

// Whether to go straight from one point to another without asking the router.
bool CanCutAcross(const World& world, const Origin& from, const Point& to, bool is_off_roads) {
  const Footing footing = FootingAt(world, from.point);
  const bool may_try = IsOnGround(footing) || nav::Distance(from.point, to) <= kShortCutMm ||
                       (is_off_roads && world.LevelOf(to.space) == nullptr);
  return may_try && CanWalkStraight(world, footing, to);
}

// In millimetres a millisecond. Without a walking speed it can cross its company in a minute.
double OwnSpeedOf(const NpcView& view, const Following& following) {
  const int64_t per_minute =
      view.person().traits().walk_mm_per_minute.value_or(CompanyDistance(following.offset));
  return static_cast<double>(per_minute) / GameDuration(std::chrono::minutes(1)).count();
}

}  // namespace

std::optional<PacedWalk> WalkInFormation(const SimState& state, NpcIndex index,
                                         const Following& following) {
  const World& world = state.world();
  const NpcView view = state.ViewOf(index);
  const Origin here = view.PresentOrigin();
  const TimedPoints leader = RestOf(state.ViewOf(following.leader));
  const Spot there{kNoMarker, leader.front().point};
  const int64_t near = CompanyDistance(following.offset);

  std::shared_ptr<const Route> to_leader;
  const bool is_in_sight = nav::Distance(here.point, there.point) <= near &&
                           CanCutAcross(world, here, there.point, here.marker != kNoMarker);
  if (!is_in_sight) {
    nav::Router& router = state.context.router();
    const std::optional<Way> way = router.Find(here, there, state.closure());
    if (!way || way->length > 2 * near) return std::nullopt;
    to_leader = router.RouteOf(*way, here, there);
  }

  const Stop stop = StopBeside(world, StopOf(state, following.leader), following.offset);
  if (!view.npc.moving() && here.point == stop.spot.point) return std::nullopt;
  std::shared_ptr<const Route> route =
      RouteInFormation(world, {here.point, to_leader.get(), leader, following.offset,
                               stop.spot.point, OwnSpeedOf(view, following)});
  const GameDuration time(route->steps.back().along);
  return PacedWalk{stop, nav::WayAlong(std::move(route)), time, state.npcs[following.leader].state,
                   /*in_formation=*/true};
}

std::optional<PacedWalk> WalkToIntercept(const SimState& state, NpcIndex index,
                                         const Following& following) {
  const NpcView leader = state.ViewOf(following.leader);
  const auto meeting_at = [&](GameTime time) -> std::optional<PacedWalk> {
    const Stop stop = StopBeside(state.world(), StopOnWalk(leader, time), following.offset);
    Trip trip = TripBetweenPlaces(state, index, following, stop);
    const GameDuration hurried =
        nav::ShareRoundedUp(trip.time, 1000, state.world().tuning.hurry_permille);
    if (trip.time == GameDuration(0) || state.now + hurried > time) return std::nullopt;
    return PacedWalk{stop, std::move(trip.way), time - state.now, State::kHurrying};
  };
  GameTime too_soon = state.now;
  GameTime in_time = leader.npc.arrival - kInstant;
  std::optional<PacedWalk> best = meeting_at(in_time);
  for (int i = 0; best && i < kInterceptBisections; ++i) {
    const GameTime time = too_soon + (in_time - too_soon) / 2;
    std::optional<PacedWalk> sooner = meeting_at(time);
    (sooner ? in_time : too_soon) = time;
    if (sooner) best = std::move(sooner);
  }
  return best;
}

// The game may lead a follower across country.
Trip TripBetweenPlaces(const SimState& state, NpcIndex index, const Following& following,
                       const Stop& stop) {
  const World& world = state.world();
  const Origin here = state.ViewOf(index).PresentOrigin();
  const Point& goal = stop.spot.point;
  if (here.point == goal) return {};
  const bool is_near = nav::Distance(here.point, goal) <= CompanyDistance(following.offset);
  const bool is_off_roads =
      here.marker == kNoMarker && state.npcs[following.leader].driver == Driver::kGame;
  const std::optional<Way> way =
      (is_near || is_off_roads) && CanCutAcross(world, here, goal, is_off_roads)
          ? StraightWay(world, here.point, goal)
          : state.context.router().Find(here, stop.destination(), state.closure());
  if (!way) return {.cut_off = !HasNoWayOut(state.context, here, stop.destination())};
  const Spot& place = state.npcs[index].place;
  const Spot timed_to = is_near ? Spot{place.marker, goal} : stop.spot;
  return {Planner(state.context, index).TimeFor(way->length, timed_to, place, here), *way};
}

}  // namespace belfry::sim
