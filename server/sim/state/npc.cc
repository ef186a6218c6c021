#include "sim/state/npc.h"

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

TalkPolicy TalkPolicyOf(const Npc& npc) {
  if (npc.driver == Driver::kRaid) return TalkPolicy::kNone;
  if (npc.driver == Driver::kGame && !npc.allows_talks) return TalkPolicy::kNone;
  return npc.at_goal() ? npc.act->talk : TalkPolicy::kHold;
}

}  // namespace belfry::sim
