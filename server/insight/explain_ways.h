#pragma once

#include "belfry/v1/explanation.pb.h"
#include "sim/simulation.h"

namespace belfry::insight {

// Adds the closed ways that matter to an NPC now, and a sentence on a detour or on what strands it.
void ExplainClosedWays(const sim::Simulation& simulation, sim::NpcIndex npc,
                       v1::ExplainNpcResponse& out);

}  // namespace belfry::insight
