#pragma once

#include <absl/functional/function_ref.h>

#include <optional>

#include "sim/simulation.h"

// What one NPC will do next if nothing interferes, read from its timetable. Where that depends on a
// leader, or on a flag that the clock will change, a copy of the NPC is run.
namespace belfry::sim {

// Where the NPC is due at `time` under its present driver, with the seats as they are now.
Appointment DueAt(const Simulation& simulation, NpcIndex index, GameTime time);

// Whether a talking NPC has somewhere else to be, and a way there.
bool IsKept(const Simulation& simulation, NpcIndex index);

// When the NPC should next be on its way: now if it is walking or kept from it. Unset if that is
// more than a week off, or up to the game, as it is while only a flag can open its way.
std::optional<GameTime> SetOffTime(const Simulation& simulation, NpcIndex index);

// When an NPC that is away, or whose plan says `talk: none` or `never`, can next be talked to, if
// that is within a week.
std::optional<GameTime> NextTalkTime(const Simulation& simulation, NpcIndex index);

// Calls `visit` for each plan of the NPC's routines and orders.
void ForEachPlanOf(const Simulation& simulation, NpcIndex index,
                   absl::FunctionRef<void(const Plan&)> visit);

}  // namespace belfry::sim
