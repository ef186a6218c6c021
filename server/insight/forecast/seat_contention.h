#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "insight/forecast/known_npcs.h"
#include "sim/simulation.h"

// Who may want which seats.
namespace belfry::insight {

// The markers at which a plan needs a seat, for an NPC with this home.
absl::InlinedVector<sim::MarkerIndex, 1> SeatMarkersOf(const sim::World& world,
                                                       const sim::Plan& plan,
                                                       sim::MarkerIndex home);

// For each marker at which an NPC holds or may want a seat, the modes that it wants one for.
using SeatWishes = absl::flat_hash_map<sim::MarkerIndex, content::Choices>;
SeatWishes SeatWishesOf(const sim::Simulation& simulation, const KnownNpc& npc);

// Whether an NPC can be refused a seat at a marker. `wishes` has the modes of each NPC that may
// want one.
bool IsContested(const content::Marker& marker, std::span<const content::Choices> wishes);

// The choice for a task with every seat free, and then after each possible refusal of a seat.
absl::InlinedVector<sim::Choice, 2> OutcomesOf(
    const sim::Planner& planner, const sim::Task& task,
    absl::FunctionRef<bool(sim::MarkerIndex)> may_be_full);

// For each marker, the first `most` NPCs, in order of id, whose routines may take a seat there.
absl::flat_hash_map<sim::MarkerIndex, std::vector<sim::NpcIndex>> SeatCandidatesOf(
    const sim::ScheduleContext& context, size_t most);

// For each marker, the ids of up to `most` NPCs that SeatCandidatesOf may lack: those who are
// removed for a time, and those whose orders may take a seat there.
absl::flat_hash_map<sim::MarkerIndex, std::vector<std::string>> OtherSeatCandidatesOf(
    const sim::Simulation& simulation, size_t most);

}  // namespace belfry::insight
