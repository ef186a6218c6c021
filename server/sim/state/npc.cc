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
  if (state != State::kTalking) npc.has_talker = false;
}

TalkPolicy TalkPolicyOf(const Npc& npc) {
  if (npc.driver == Driver::kRaid) return TalkPolicy::kNone;
  if (npc.driver == Driver::kGame) return npc.allows_talks ? TalkPolicy::kHold : TalkPolicy::kNone;
  if (npc.act->talk == TalkPolicy::kNever || npc.away()) return TalkPolicy::kNone;
  return npc.at_goal() ? npc.act->talk : TalkPolicy::kHold;
}

}  // namespace belfry::sim
