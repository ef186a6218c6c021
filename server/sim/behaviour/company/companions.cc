#include "sim/behaviour/company/companions.h"

#include <algorithm>
#include <utility>

#include "base/sorted_set.h"
#include "sim/behaviour/company/following.h"
#include "sim/behaviour/company/leader_lookup.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/state_machine.h"

namespace belfry::sim {
namespace {

// One that serves has closing time instead.
bool IsHeldByOwnTalk(const Npc& npc) {
  return npc.has_talker && TalkPolicyOf(npc) != TalkPolicy::kServe;
}

bool CanBeStopped(const Npc& npc, const Act& act) {
  return npc.driver < Driver::kRaid && act.talk != TalkPolicy::kNever;
}

// One that a talk holds is no longer with a leader that goes on.
void FallOutIfLeaderGoesOn(SimState& state, NpcIndex index) {
  Following* following = state.follows.Find(index);
  if (following == nullptr) return;
  const Npc& leader = state.npcs[following->leader];
  if (leader.exists() && !CanBeStopped(leader, *leader.act)) following->in_formation = false;
}

bool IsHeldByLeader(const SimState& state, NpcIndex index) {
  const Npc& npc = state.npcs[index];
  const Following* following = state.FollowingOf(index);
  if (following == nullptr || !following->in_formation || !npc.has_walk()) return false;
  const Npc& leader = state.npcs[following->leader];
  return leader.state == State::kTalking && leader.has_walk();
}

}  // namespace

bool IsHeldByFollowers(const SimState& state, NpcIndex index, const Act& act) {
  const Npc& npc = state.npcs[index];
  if (!npc.has_dependents || state.CountIn(State::kTalking) == 0 || !CanBeStopped(npc, act)) {
    return false;
  }
  return std::ranges::any_of(state.follows.DependentsOf(index), [&](NpcIndex other) {
    const Npc& follower = state.npcs[other];
    if (!follower.has_talker && !follower.has_dependents) return false;
    const Following* following = state.follows.Find(other);
    return following != nullptr && following->leader == index &&
           (IsHeldByOwnTalk(follower) || IsHeldByFollowers(state, other, *follower.act)) &&
           IsWithLeader(state, other, *following);
  });
}

void HoldStill(SimState& state, NpcIndex index) {
  Npc& npc = state.npcs[index];
  const bool was_moving = npc.moving();
  if (!npc.has_talker) npc.talk_facing = state.FacingOf(index);
  Halt(state, index);
  state.EnterState(index, State::kTalking, Cause::kStopped);
  FallOutIfLeaderGoesOn(state, index);
  if (was_moving) state.ScheduleBy(index, kNever);
}

bool WaitIfHeldByFollowers(SimState& state, NpcIndex index, const Appointment& due) {
  Npc& npc = state.npcs[index];
  if (!IsHeldByFollowers(state, index, *due.plan->act)) return false;
  if (due.stop.spot.point == state.ViewOf(index).position()) return false;
  npc.wants_seat = false;
  if (npc.excused) ExtendExcuse(state, index, due.start);
  if (npc.state != State::kTalking) HoldStill(state, index);
  state.ScheduleBy(index, kNever);
  return true;
}

void ReviewCompanion(SimState& state, NpcIndex index) {
  Npc& npc = state.npcs[index];
  if (!npc.exists() || npc.wants_seat) return;
  npc.stay = {};
  if (npc.state == State::kTalking) FallOutIfLeaderGoesOn(state, index);
  if (IsHeldByOwnTalk(npc)) return;
  if (IsHeldByFollowers(state, index, *npc.act) || IsHeldByLeader(state, index)) {
    if (npc.moving()) {
      HoldStill(state, index);
    } else if (npc.depends_on_leader && npc.state != State::kTalking) {
      Reconsider(state, index);  // It is `talking` once it would walk.
    }
  } else if (npc.state == State::kTalking && !npc.has_talker) {
    ResumeAfterTalk(state, index);
  } else if (state.FollowingOf(index) != nullptr) {
    KeepUp(state, index);
  } else if (!npc.moving() && (npc.depends_on_leader || npc.has_talker)) {
    if (npc.depends_on_leader && !npc.has_talker)
      ExcuseNextWalk(state, index);  // A leader may be back.
    Reconsider(state, index);
  }
}

void ReviewCompanions(SimState& state) {
  for (const NpcIndex index : base::SortedSet(std::exchange(state.companions_to_review, {}))) {
    ReviewCompanion(state, index);
  }
}

}  // namespace belfry::sim
