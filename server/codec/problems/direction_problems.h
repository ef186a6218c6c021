#pragma once

#include <optional>

#include <absl/functional/function_ref.h>
#include <span>
#include "belfry/v1/order.pb.h"
#include "belfry/v1/raid.pb.h"
#include "sim/simulation.h"

// Finds what keeps NPCs from doing as an order or a raid says, with the flags, animals, seats and
// drivers as they are now. Each function fills in the `problems` of `out`.
namespace belfry::codec {

// For an order that is about to be given, in place of the one with the serial `replaced`. The cost
// follows the order's NPCs and plans.
void FindProblemsOfNew(const sim::Simulation& simulation, const sim::Order& order,
                       std::optional<sim::Serial> replaced, v1::Order& out);

// For a raid that is about to start. `candidates` are as for Simulation::StartRaid. Between them it
// calls `pause`, during which talks and control may change the simulation.
void FindProblemsOfNew(const sim::Simulation& simulation, const sim::Raid& raid,
                       std::span<const sim::NpcIndex> candidates, absl::FunctionRef<void()> pause,
                       v1::Raid& out);

// For an order that the simulation has. `out` is that order as it is stored.
void FindProblems(const sim::Simulation& simulation, sim::Serial serial, v1::Order& out);

// For a stored raid: what it names that the content lacks.
void FindProblems(const sim::World& world, v1::Raid& out);

}  // namespace belfry::codec
