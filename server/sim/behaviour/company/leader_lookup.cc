#include "sim/behaviour/company/leader_lookup.h"

#include <algorithm>
#include <utility>

#include "sim/schedule/leaders.h"
#include "sim/spots/formation.h"

namespace belfry::sim {
namespace {

bool IsNear(const SimState& state, NpcIndex follower, const Point& there,
            const content::Offset& offset) {
  const Point here = state.ViewOf(follower).position();
  return here.space == there.space && nav::Distance(here, there) <= CompanyDistance(offset);
}

}  // namespace

Stop StopOf(const SimState& state, NpcIndex index) {
  const Npc& npc = state.npcs[index];
  if (npc.moving()) return {npc.goal, npc.facing, {}, npc.OriginAtGoal().marker == kNoMarker};
  const Origin here = state.ViewOf(index).origin();
  const Facing facing =
      npc.has_walk() ? nav::Heading(here.point, npc.goal.point).value_or(npc.facing) : npc.facing;
  return {{npc.place.marker, here.point}, facing, {}, npc.displaced};
}

Stop StopOnWalk(const NpcView& view, GameTime time) {
  const Walk walk = view.walk();
  return {.spot = {view.npc.goal.marker, walk.PositionAt(time)},
          .facing = walk.HeadingAt(time).value_or(view.npc.facing),
          .between_places = true};
}

bool IsWithLeader(const SimState& state, NpcIndex follower, const Following& following) {
  return (following.in_formation && state.npcs[follower].has_walk()) ||
         IsNear(state, follower, state.ViewOf(following.leader).position(), following.offset);
}

std::optional<NpcIndex> WhoGivesWayInLoop(const SimState& state, NpcIndex follower,
                                          NpcIndex leader) {
  if (!state.npcs[follower].has_dependents) return std::nullopt;
  const auto is_newer = [&](NpcIndex a, NpcIndex b) {
    const Serial of_a = state.drivers.AssignmentOf(a).serial;
    const Serial of_b = state.drivers.AssignmentOf(b).serial;
    return of_a != of_b ? of_a > of_b : state.roster()[b] < state.roster()[a];
  };
  Leaders chain = {follower};
  for (NpcIndex npc = leader; npc != follower;) {
    const Following* following = state.follows.Find(npc);
    if (following == nullptr) return std::nullopt;
    chain.push_back(std::exchange(npc, following->leader));
  }
  if (std::ranges::count(state.loop_winners, follower) > 0) return follower;
  return std::ranges::min(chain, is_newer);
}

void NoteLeader(const SimState& state, Following& following) {
  const Npc& leader = state.npcs[following.leader];
  const Stop stop = StopOf(state, following.leader);
  following.leader_goal = stop.spot.point;
  following.leader_facing = stop.facing;
  following.leader_departed = leader.moving() ? leader.departed : kNever;
  following.leader_arrival = leader.moving() ? leader.arrival : kNever;
}

std::optional<Stop> LeaderLookup::Find(NpcIndex leader, const Plan& plan) {
  if (std::ranges::count(tried_, leader) == 0) tried_.push_back(leader);
  is_timetabled_ = true;
  const std::optional<NpcIndex> gives_way = WhoGivesWayInLoop(state_, planner_.npc(), leader);
  if (gives_way == planner_.npc()) return std::nullopt;
  const Npc& npc = state_.npcs[leader];
  // A replay may not have reached the time at which the leader was saved.
  const bool is_ahead = npc.moving() && npc.departed > state_.now;
  if (time_ > state_.now || !npc.exists() || is_ahead) {
    if (is_ahead && npc.departed > time_) look_again_at_ = std::min(look_again_at_, npc.departed);
    return TimetabledStopOf(leader, planner_, std::max(time_, task_.start - kInstant));
  }
  if (time_ < task_.start && npc.driver == Driver::kTimetable &&
      state_.npcs[planner_.npc()].driver == Driver::kTimetable) {
    const std::optional<Stop> at_start = TimetabledStopOf(leader, planner_, task_.start - kInstant);
    if (!MeetsEarly(leader, plan, at_start)) {
      look_again_at_ = std::min(look_again_at_, task_.start);
      return at_start;
    }
  }
  is_timetabled_ = false;
  if (npc.away()) return std::nullopt;
  // A jump lands a follower beside a walker, and one that gives way in a loop stops where it is.
  const bool is_met_on_its_way = lookup_ == EntryLookup::kInForce || gives_way == leader;
  return is_met_on_its_way && npc.moving() ? StopOnWalk(state_.ViewOf(leader), time_)
                                           : StopOf(state_, leader);
}

// Before its entry starts, a follower goes with a leader that is near it or at the place where they
// are to meet, or is walking to either.
bool LeaderLookup::MeetsEarly(NpcIndex leader, const Plan& plan,
                              const std::optional<Stop>& at_start) const {
  const Npc& npc = state_.npcs[leader];
  if (!at_start || npc.away()) return false;
  if (npc.goal.marker == at_start->spot.marker) return true;
  const content::Offset offset = FollowerOffset(planner_.person().seed(), plan.places.front());
  return IsNear(state_, planner_.npc(), state_.ViewOf(leader).position(), offset) ||
         (npc.moving() && IsNear(state_, planner_.npc(), npc.goal.point, offset));
}

}  // namespace belfry::sim
