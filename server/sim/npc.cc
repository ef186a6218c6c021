#include "sim/npc.h"

#include <cstdio>
#include <cstdlib>

namespace belfry::sim {

void Enter(Npc& npc, State state) {
  if (!IsTransition(npc.state, state)) {
    std::fputs("belfry: an NPC took a step that is no transition of its state machine\n", stderr);
    std::abort();
  }
  npc.state = state;
}

Point PositionAt(const Npc& npc, GameTime time) {
  if (!npc.moving()) return npc.at;
  return Between(npc.at, npc.goal.point, time - npc.departed, npc.next_event - npc.departed);
}

Facing FacingOf(const Npc& npc, const World& world) {
  if (npc.state == State::kTalking) return npc.talk_facing;
  const Facing at_goal = npc.plan->facing.value_or(world.markers[npc.goal.marker].facing);
  return Heading(npc.at, npc.goal.point).value_or(at_goal);
}

TalkPolicy TalkPolicyOf(const Npc& npc) {
  return npc.at_goal() ? npc.plan->talk : TalkPolicy::kHold;
}

Box Reach(const Npc& npc) { return BoxAround(npc.at, npc.moving() ? npc.goal.point : npc.at); }

}  // namespace belfry::sim
