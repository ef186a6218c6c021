#pragma once

#include <chrono>

#include "belfry/v1/npc.pb.h"
#include "sim/simulation.h"

// Encodes the simulation's current state as protobuf messages.
namespace belfry::codec {

v1::NpcState Encode(sim::State state);
v1::Driver Encode(sim::Driver driver);
v1::Mode Encode(sim::Mode mode);
v1::TalkPolicy Encode(sim::TalkPolicy policy);

void Encode(const sim::World& world, const base::Point& point, v1::Point& out);
void Encode(const content::Calendar& calendar, base::GameTime time, v1::Date& out);
void Encode(const sim::Simulation& simulation, sim::NpcIndex index, v1::Activity& out);
void Encode(const sim::Simulation& simulation, sim::NpcIndex index, v1::Npc& out);

// The id of the order or raid that drives the NPC, or nothing.
std::string_view DriverIdOf(const sim::Simulation& simulation, sim::NpcIndex index);

template <typename Range>
void Fill(google::protobuf::RepeatedPtrField<std::string>* out, const Range& names) {
  out->Add(names.begin(), names.end());
}

// The most items, and about the most bytes, in one message. Clients refuse more than 4 MiB.
inline constexpr int kMaxItemsPerMessage = 1000;
inline constexpr size_t kMaxBytesPerMessage = size_t{512} * 1024;

// The heartbeat interval: the longest that a stream stays silent.
inline constexpr std::chrono::seconds kHeartbeat{15};

}  // namespace belfry::codec
