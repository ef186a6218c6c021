#pragma once

#include <chrono>

#include "belfry/v1/npc.pb.h"
#include "belfry/v1/talk.pb.h"
#include "sim/simulation.h"
#include "sim/talk_locks.h"

// The simulation's present state, in the API's messages.
namespace belfry::watch {

v1::NpcState Describe(sim::State state);
v1::Driver Describe(sim::Driver driver);
v1::Mode Describe(sim::Mode mode);
v1::TalkPolicy Describe(sim::TalkPolicy policy);
v1::TalkEnd Describe(sim::TalkEnd end);

void Describe(const sim::World& world, const sim::Point& point, v1::Point& out);
void Describe(const content::Calendar& calendar, sim::GameTime time, v1::Date& out);
void Describe(const sim::Simulation& simulation, sim::NpcIndex index, v1::Activity& out);
void Describe(const sim::Simulation& simulation, sim::NpcIndex index, v1::Npc& out);

// The id of the order or raid that drives the NPC, or nothing.
std::string_view DriverIdOf(const sim::Simulation& simulation, sim::NpcIndex index);

template <typename Range>
void Fill(google::protobuf::RepeatedPtrField<std::string>* out, const Range& names) {
  out->Add(names.begin(), names.end());
}

// The most items, and about the most bytes, in one message. Clients refuse more than 4 MiB.
inline constexpr int kMaxItemsPerMessage = 1000;
inline constexpr size_t kMaxBytesPerMessage = size_t{512} * 1024;

// The longest that a stream stays silent.
inline constexpr std::chrono::seconds kHeartbeat{15};

}  // namespace belfry::watch
