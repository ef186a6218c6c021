#pragma once

#include "belfry/v1/explanation.pb.h"
#include "sim/schedule/planner.h"

namespace belfry::insight {

// Adds a verdict on each of an NPC's variants, and on each entry of the routine and day of `task`,
// whose own entry wins. The repetitions of an entry share one.
void ExplainEntries(const sim::ScheduleContext& context, sim::NpcIndex npc, const sim::Task& task,
                    v1::ExplainNpcResponse& out);

}  // namespace belfry::insight
