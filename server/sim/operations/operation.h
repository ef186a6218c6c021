#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/operations/redo.h"
#include "sim/reload/reload.h"
#include "sim/simulation.h"

namespace belfry::sim {

// A call of Simulation that may concern any number of NPCs, as a value. The caller can ask how many
// that is, and then make the call in place or through a StagedOperation.
struct Operation {
  using Npcs = std::optional<std::vector<NpcIndex>>;

  // Unset if it concerns more than `most` NPCs, which bounds the cost of asking. Otherwise, those
  // of them whose timetables it may change, in order of id.
  std::function<Npcs(const SimState& state, size_t most)> survey;

  std::function<void(Simulation& simulation)> apply;

  // See redo.h.
  std::function<void(const Redo& redo)> redo = RedoChange;
};

Operation PassingTime(GameTime until);
Operation Jumping(GameTime to);
Operation SettingFlags(std::vector<FlagChange> changes);
Operation SettingAnimals(MarkerIndex marker, std::optional<std::vector<std::string>> animals);
Operation GivingOrder(Order order, std::optional<Serial> replaced);
Operation Cancelling(Serial order_or_raid);
Operation Spawning(std::vector<RosterEntry> entries);
Operation Removing(std::vector<NpcIndex> npcs, GameTime until);

// Gives all that may be in a box before their next transition, in any order.
using SpatialQuery = std::function<std::vector<NpcIndex>(const Box&)>;

// The NPCs for Simulation::StartRaid.
std::vector<NpcIndex> CandidatesFor(const Raid& raid, const SimState& state,
                                    const SpatialQuery& near);
Operation StartingRaid(Raid raid, SpatialQuery near);

// `report` is filled in when it is applied.
Operation Reloading(std::shared_ptr<ReloadPlan> plan, std::shared_ptr<ReloadReport> report);

// How far time can pass toward `until` with only about so many events. It is later than now.
GameTime EndOfSlice(const SimState& state, GameTime until, size_t events);

// Whether PassingTime(until) concerns more than `most` NPCs. It costs little.
bool IsLargeStep(const SimState& state, GameTime until, size_t most);

// The most NPCs that an operation can concern and still take about this long.
size_t NpcsHandledIn(const SimState& state, std::chrono::nanoseconds time);

}  // namespace belfry::sim
