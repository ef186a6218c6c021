#pragma once

#include "belfry/v1/npc.pb.h"
#include "sim/simulation.h"

// The simulation's present state, in the API's messages.
namespace belfry::watch {

v1::NpcState Describe(sim::State state);
void Describe(const sim::World& world, const sim::Point& point, v1::Point& out);
void Describe(const sim::Simulation& simulation, sim::NpcIndex index, v1::Activity& out);
void Describe(const sim::Simulation& simulation, sim::NpcIndex index, v1::Npc& out);

// The most items, and about the most bytes, in one message. Clients refuse more than 4 MiB.
inline constexpr int kMaxItemsPerMessage = 1000;
inline constexpr size_t kMaxBytesPerMessage = size_t{512} * 1024;

}  // namespace belfry::watch
