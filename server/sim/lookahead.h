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

// When an NPC that is away comes back, or one whose plan says `talk: none` or `never` can next be
// talked to, if that is within a week.
std::optional<GameTime> NextTalkTime(const Simulation& simulation, NpcIndex index);

// Calls `visit` with an NPC's usual routine, and with that of each of its variants.
template <typename Visit>
void ForEachRoutineOf(const Person& npc, const Visit& visit) {
  visit(npc.routine());
  for (const content::Variant& variant : npc.traits().variants) visit(variant.routine);
}

// Calls `visit` with each plan of an NPC's routines and orders, and the home that goes with it.
void ForEachPlanOf(const Simulation& simulation, const Person& npc,
                   absl::FunctionRef<void(const Plan&, MarkerIndex home)> visit);

}  // namespace belfry::sim
