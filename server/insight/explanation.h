#pragma once

#include "belfry/v1/explanation.pb.h"
#include "sim/simulation.h"

namespace belfry::insight {

// Explains why an NPC is where it is. The caller fills in `out`'s talks first, and sets its clock.
void Explain(const sim::Simulation& simulation, sim::NpcIndex npc, v1::ExplainNpcResponse& out);

}  // namespace belfry::insight
