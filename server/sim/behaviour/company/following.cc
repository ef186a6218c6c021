#include "sim/behaviour/company/following.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "sim/behaviour/company/companions.h"
#include "sim/behaviour/company/follower_walks.h"
#include "sim/behaviour/company/leader_lookup.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/state_machine.h"
#include "sim/spots/straight_line.h"

namespace belfry::sim {
namespace {

void StopIfWalking(SimState& state, NpcIndex index) {
  state.npcs[index].moving() ? StopWalking(state, index) : DropWalk(state, index);
}

// Whether being beside its leader's stop at `arrival` would make it hurry for its next entry.
bool WouldBeLate(const SimState& state, NpcIndex index, const Following& following,
                 GameTime arrival) {
  if (following.next_start == kNever || state.now < following.start) return false;
  const Stop stop = StopOf(state, following.leader);
  // The router would remember each of a wanderer's points.
  const bool is_passing =
      stop.between_places || state.npcs[following.leader].act->mode == Mode::kWander;
  const Spot from =
      is_passing ? Spot{stop.spot.marker, state.world().markers[stop.spot.marker].at} : stop.spot;
  const GameDuration walk =
      Planner(state.context, index).WalkingTime(from, following.next_spot, state.closure());
  return arrival + walk > following.next_start + state.world().tuning.late_after;
}

// A leader that a talk has made late is not left for that.
bool IsLeadersWalkTooLate(const SimState& state, NpcIndex index, const Following& following) {
  const Npc& leader = state.npcs[following.leader];
  return WouldBeLate(state, index, following, std::min(leader.arrival, leader.deadline));
}

// Whether the leader does what it did when the follower set off. The game may report positions many
// times a second, so a walk toward one of those is finished.
bool IsLeaderUnchanged(const SimState& state, const Npc& npc, const Following& following) {
  const Npc& leader = state.npcs[following.leader];
  if (leader.away()) return false;
  if (leader.driver == Driver::kGame) return !following.in_formation;
  const Stop stop = StopOf(state, following.leader);
  if (stop.spot.point != following.leader_goal || stop.facing != following.leader_facing) {
    return false;
  }
  if (!leader.moving()) return true;
  return leader.departed == following.leader_departed &&
         leader.arrival == following.leader_arrival &&
         (!following.in_formation || leader.state == npc.state);
}

// Whether the rest of a walk under way has a leg in a level's space that is not all on the ground.
bool LeavesTheGround(const NpcView& view) {
  if (!view.npc.moving()) return false;
  const Walk walk = view.walk();
  Point from = view.position();
  for (size_t i = 1; i < walk.size(); ++i) {
    if (walk.TimeOf(i) <= view.now) continue;
    const Point& to = walk.PointOf(i);
    if (!walk.IsBehindDoor(i) && !StaysOnGround(view.context.world(), from, to)) return true;
    from = to;
  }
  return false;
}

// `decision` is null if the NPC goes on following as it was.
void BeginPacedWalk(SimState& state, NpcIndex index, PacedWalk walk, const Decision* decision) {
  Npc& npc = state.npcs[index];
  if (YieldsToOrder(state, index, walk.time, walk.stop.spot)) return;
  if (npc.moving() && npc.state != walk.pace) StopWalking(state, index);
  Halt(state, index);
  if (decision != nullptr) TakeUp(state, index, *decision);
  SetGoal(npc, walk.stop);

  Following& following = *state.follows.Find(index);
  NoteLeader(state, following);
  following.in_formation = walk.in_formation;
  const GameTime decide_at = following.decide_at;
  const Npc& leader = state.npcs[following.leader];
  npc.deadline = leader.deadline;
  npc.hop = leader.hop;
  npc.walk_left = NormalTimeOf(walk.time, walk.pace, state.world().tuning);
  state.overrides.SetCourse(index, npc, std::move(walk.way));
  SetOffAt(state, index, walk.pace);
  if (walk.in_formation) SkipDecisionOnArrival(state, npc, decide_at);
}

// It finishes its walk, and is then asked again.
void GoOnWalking(SimState& state, NpcIndex index, Decision decision) {
  const Npc& npc = state.npcs[index];
  const Following* before = state.follows.Find(index);
  if (before != nullptr && decision.following) {
    decision.following->in_formation = before->in_formation;
  }
  decision.appointment.stop = StopOf(state, index);
  const bool was_hop = npc.hop;
  if (TakeUp(state, index, decision)) state.Notify(index, Notice::kAppearance);
  state.npcs[index].hop = was_hop;
}

// It finishes any walk, and waits there until it has to leave for its next entry.
void StayBehind(SimState& state, NpcIndex index, Decision decision) {
  if (state.npcs[index].moving()) {
    if (Following* before = state.follows.Find(index)) before->in_formation = false;
    return GoOnWalking(state, index, std::move(decision));
  }
  DropWalk(state, index);
  decision.appointment.stop = StopOf(state, index);
  ActOn(state, index, decision, {});
}

// It stops where it is, and decides again later in this millisecond.
void LoseLeader(SimState& state, NpcIndex index) {
  const std::span<const NpcIndex> tried = state.follows.LeadersOf(index);
  SetLeaders(state, index, Leaders(tried.begin(), tried.end()));
  if (state.npcs[index].has_walk()) StopWalking(state, index);
  state.Notify(index, Notice::kAppearance);
  state.companions_to_review.push_back(index);
}

// Returns false if the follower is to walk to the end of the leader's walk by itself.
bool GoWithWalker(SimState& state, NpcIndex index, const Decision& decision,
                  const Following& following) {
  std::optional<PacedWalk> walk = WalkInFormation(state, index, following);
  const bool is_there = state.ViewOf(index).position() == decision.appointment.stop.spot.point;
  if (!walk && !is_there && state.now >= following.start) {
    walk = WalkToIntercept(state, index, following);
  }
  if (!walk) return false;
  BeginPacedWalk(state, index, *std::move(walk), &decision);
  return true;
}

}  // namespace

void Follow(SimState& state, NpcIndex index, const Decision& decision) {
  if (!decision.following) return;
  const Following& following = *decision.following;
  const Npc& npc = state.npcs[index];
  const Stop& stop = decision.appointment.stop;
  if (const auto other = WhoGivesWayInLoop(state, index, following.leader)) {
    LoseLeader(state, *other);  // It may be the leader, which then stops.
    state.loop_winners.push_back(index);
    StopIfWalking(state, index);
    return FollowDueEntry(state, index);
  }
  if (WaitIfHeldByFollowers(state, index, decision.appointment)) return;
  const bool leader_walks =
      !decision.meets_later && IsUnderWay(state.npcs[following.leader], state.now);
  if (leader_walks) {
    if (IsLeadersWalkTooLate(state, index, following)) return StayBehind(state, index, decision);
    if (GoWithWalker(state, index, decision, following)) return;
  }
  if (npc.moving() && npc.goal == stop.spot) return GoOnWalking(state, index, decision);
  const bool had_walk = npc.has_walk();
  StopIfWalking(state, index);
  Trip trip = stop.between_places ? TripBetweenPlaces(state, index, following, stop)
                                  : TripTo(state, index, stop.spot);
  // The decision judged the ways from the end of the walk that it has given up.
  if (trip.cut_off && had_walk) return FollowDueEntry(state, index);
  if (!decision.meets_later && !IsWithLeader(state, index, following) &&
      WouldBeLate(state, index, following, state.now + trip.time)) {
    return StayBehind(state, index, decision);
  }
  ActOn(state, index, decision, std::move(trip));
}

void KeepUp(SimState& state, NpcIndex index) {
  const Following following = *state.follows.Find(index);
  const Npc& npc = state.npcs[index];
  const Npc& leader = state.npcs[following.leader];
  if (npc.moving() && IsLeaderUnchanged(state, npc, following)) return;

  // A walk that they have begun together is finished together, whatever is due by then.
  if (IsUnderWay(leader, state.now) && leader.departed <= state.now &&
      state.now < state.UntilOf(index)) {
    const bool resumes =
        following.in_formation && npc.has_walk() && leader.goal.point == following.leader_goal;
    const bool has_no_choice = following.start <= state.now && state.now < following.decide_at &&
                               state.follows.LeadersOf(index).size() == 1;
    if (resumes || (has_no_choice && !IsLeadersWalkTooLate(state, index, following))) {
      if (std::optional<PacedWalk> walk = WalkInFormation(state, index, following)) {
        return BeginPacedWalk(state, index, *std::move(walk), nullptr);
      }
    }
  }

  const Decision decision = Decide(state, index, state.now, EntryLookup::kDue);
  if (decision.following && !decision.contested) return CarryOut(state, index, decision);
  StopIfWalking(state, index);
  FollowDueEntry(state, index);
}

// A replay must not need to know where a former leader was, so the NPC's place is saved again.
void SetLeaders(SimState& state, NpcIndex index, const Leaders& leaders,
                const std::optional<Following>& following) {
  const Npc& npc = state.npcs[index];
  if (!npc.depends_on_leader && leaders.empty()) return;
  const Following* before = state.follows.Find(index);
  const bool leaves = before != nullptr && (!following || following->leader != before->leader);
  if (leaves && (npc.state == State::kTalking || npc.has_dependents)) state.ReviewLeadersOf(index);
  if (npc.depends_on_leader && !std::ranges::equal(state.follows.LeadersOf(index), leaders)) {
    state.Notify(index, Notice::kDiverted);
  }
  if (following) {
    if (const auto other = WhoGivesWayInLoop(state, index, following->leader)) {
      LoseLeader(state, *other);
    }
  }
  state.follows.Set(state.npcs, index, leaders, following);
}

void DisbandFollowers(SimState& state, NpcIndex leader) {
  if (!state.npcs[leader].has_dependents) return;
  const auto& dependents = state.follows.DependentsOf(leader);
  for (const NpcIndex index : std::vector(dependents.begin(), dependents.end())) {
    if (const Following* found = state.follows.Find(index); found && found->leader == leader) {
      LoseLeader(state, index);
    }
    const Following* other = state.follows.Find(index);
    Leaders rest;
    std::ranges::remove_copy(state.follows.LeadersOf(index), std::back_inserter(rest), leader);
    SetLeaders(state, index, rest, other != nullptr ? std::optional(*other) : std::nullopt);
    state.companions_to_review.push_back(index);
  }
}

// One in formation goes where its leader does, unless a way has closed between them or an edit may
// have changed its own way.
bool ReviewFollowersWalk(SimState& state, NpcIndex index, bool map_edited) {
  Following* following = state.follows.Find(index);
  if (following == nullptr) return false;
  const Npc& npc = state.npcs[index];
  if (following->in_formation) {
    const Spot leader{kNoMarker, state.ViewOf(following->leader).position()};
    const Origin here = state.ViewOf(index).PresentOrigin();
    const bool has_door_ahead = here.point.space != leader.point.space;
    if ((map_edited && (has_door_ahead || LeavesTheGround(state.ViewOf(index)))) ||
        !state.context.router().ClosedOnBestRoute(here, leader, state.closure()).empty()) {
      StopWalking(state, index);
    }
  } else if (npc.goal_between_places) {
    StopWalking(state, index);
  } else {
    return false;
  }
  state.companions_to_review.push_back(index);
  return true;
}

}  // namespace belfry::sim
