#pragma once

#include <absl/functional/function_ref.h>

#include "sim/state/sim_state.h"

namespace belfry::sim {

// Makes a change that may alter timetables: to a flag, animals, the content or an NPC's partners or
// leader. It looks only at `dependents`, and at NPCs that orders name or raids drive.
// NPCs at a place act on their new timetables at once, and the others when their walk or talk is
// over. Nobody hurries for a walk that the change has given them.
void Replan(SimState& state, const Dependents& dependents, absl::FunctionRef<void()> change);

}  // namespace belfry::sim
