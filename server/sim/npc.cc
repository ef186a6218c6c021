#include "sim/npc.h"

#include <cstdio>
#include <cstdlib>

#include "sim/walk.h"

namespace belfry::sim {

void Enter(Npc& npc, State state) {
  if (!IsTransition(npc.state, state)) {
    std::fputs("belfry: an NPC took a step that is no transition of its state machine\n", stderr);
    std::abort();
  }
  npc.state = state;
}

Point PositionAt(const Npc& npc, GameTime time) {
  return npc.moving() ? Walk(npc).PositionAt(time) : npc.at.point;
}

TalkPolicy TalkPolicyOf(const Npc& npc) {
  if (npc.driver == Driver::kRaid) return TalkPolicy::kNone;
  if (npc.driver == Driver::kGame && !npc.sociable) return TalkPolicy::kNone;
  return npc.at_goal() ? npc.act->talk : TalkPolicy::kHold;
}

Box Reach(const Npc& npc, GameTime time) {
  return npc.moving() ? Walk(npc).ReachFrom(time) : BoxAround(npc.at.point, npc.at.point);
}

}  // namespace belfry::sim
