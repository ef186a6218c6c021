#include "sim/operations/operation.h"

#include <algorithm>
#include <utility>

#include "sim/behaviour/flag_changes.h"
#include "sim/behaviour/population.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;

// Rough figures: the time that one NPC takes to decide, and the game time between its events.
constexpr std::chrono::nanoseconds kTimePerNpc = 2us;
constexpr GameDuration kBetweenWalks = 30min;
constexpr GameDuration kBetweenHops = 2min;

// The survey of an operation that changes no timetable.
Operation::Npcs UnlessOver(size_t npcs, size_t most) {
  return npcs > most ? std::nullopt : Operation::Npcs(std::in_place);
}

// The flags that the clock may toggle until then.
ChangedInputs ClockFlagsUntil(const SimState& state, GameTime until) {
  Flags flags = state.context.flags();
  ChangedInputs inputs{.flags = flags.SetClock(flags.next_change())};
  if (flags.next_change() > until) return inputs;
  inputs.flags.clear();
  for (const content::FlagSchedule& schedule : state.world().flag_schedules) {
    inputs.flags.push_back(schedule.flag);
  }
  return inputs;
}

ChangedInputs ReturnsUntil(const SimState& state, GameTime until) {
  ChangedInputs inputs;
  for (const auto& [time, npc_id] : state.returns.by_time()) {
    if (time > until) break;
    inputs.npc_ids.push_back(npc_id);
  }
  return inputs;
}

}  // namespace

Operation PassingTime(GameTime until) {
  return {[until](const SimState& state, size_t most) {
            return IsLargeStep(state, until, most) ? std::nullopt : Operation::Npcs(std::in_place);
          },
          [until](Simulation& simulation) { simulation.RunTo(until); }};
}

Operation Jumping(GameTime to) {
  return {[](const SimState& state, size_t most) {
            return UnlessOver(state.roster().by_id().size(), most);
          },
          [to](Simulation& simulation) { simulation.JumpTo(to); }, RedoJump};
}

Operation SettingFlags(std::vector<FlagChange> changes) {
  return {[inputs = InputsOf(changes)](const SimState& state, size_t most) {
            return DependentsOf(state, inputs, most);
          },
          [changes = std::move(changes)](Simulation& simulation) { simulation.SetFlags(changes); }};
}

Operation SettingAnimals(MarkerIndex marker, std::optional<std::vector<std::string>> animals) {
  return {[marker](const SimState& state, size_t most) {
            return DependentsOf(state, {.animals_at = marker}, most);
          },
          [marker, animals = std::move(animals)](Simulation& simulation) {
            simulation.SetAnimals(marker, animals);
          }};
}

Operation GivingOrder(Order order, std::optional<Serial> replaced) {
  return {[npcs = order.npc_ids.size(), replaced](const SimState& state, size_t most) {
            return UnlessOver(npcs + (replaced ? state.drivers.CountNpcsOf(*replaced) : 0), most);
          },
          [order = std::move(order), replaced](Simulation& simulation) {
            simulation.GiveOrder(order, replaced);
          }};
}

Operation Cancelling(Serial order_or_raid) {
  return {[order_or_raid](const SimState& state, size_t most) {
            return UnlessOver(state.drivers.CountNpcsOf(order_or_raid), most);
          },
          [order_or_raid](Simulation& simulation) { simulation.Cancel(order_or_raid); }};
}

Operation Spawning(std::vector<RosterEntry> entries) {
  return {[inputs = InputsOf(entries)](const SimState& state, size_t most) {
            return inputs.npc_ids.size() > most ? std::nullopt : DependentsOf(state, inputs, most);
          },
          [entries = std::move(entries)](Simulation& simulation) { simulation.Spawn(entries); }};
}

Operation Removing(std::vector<NpcIndex> npcs, GameTime until) {
  return {
      [npcs](const SimState& state, size_t most) {
        return DependentsOf(state, InputsOf(state.roster(), npcs), most);
      },
      [npcs = std::move(npcs), until](Simulation& simulation) { simulation.Remove(npcs, until); }};
}

std::vector<NpcIndex> CandidatesFor(const Raid& raid, const SimState& state,
                                    const SpatialQuery& near) {
  const Roster& roster = state.roster();
  if (std::holds_alternative<nav::Everything>(raid.area)) return roster.by_id();
  NpcSet npcs;
  for (const NpcIndex npc : state.drivers.NpcsOf(raid.serial, roster)) npcs.Add(npc);
  if (const std::optional<Box> bounds = nav::Bounds(raid.area, nav::kRoundingMm)) {
    for (const NpcIndex npc : near(*bounds)) npcs.Add(npc);
  } else {
    for (const std::string& id : std::get<nav::NamedNpcs>(raid.area).sorted_ids) {
      if (const std::optional<NpcIndex> npc = roster.Find(id)) npcs.Add(*npc);
    }
  }
  return roster.InOrderOfId(npcs);
}

Operation StartingRaid(Raid raid, SpatialQuery near) {
  const auto candidates = [raid, near = std::move(near)](const SimState& state) {
    return CandidatesFor(raid, state, near);
  };
  return {[candidates](const SimState& state, size_t most) {
            return UnlessOver(candidates(state).size(), most);
          },
          [candidates, raid = std::move(raid)](Simulation& simulation) {
            simulation.StartRaid(raid, candidates(simulation.state()));
          }};
}

Operation Reloading(std::shared_ptr<ReloadPlan> plan, std::shared_ptr<ReloadReport> report) {
  return {[plan](const SimState& state, size_t most) { return DependentsOf(state, *plan, most); },
          [plan, report = std::move(report)](Simulation& simulation) {
            *report = simulation.Reload(*plan);
          },
          [plan = std::move(plan)](const Redo& redo) { RedoReload(redo, *plan->content); }};
}

GameTime EndOfSlice(const SimState& state, GameTime until, size_t events) {
  const GameTime end =
      std::min({until, state.wheel.TimeAfter(events), state.context.NextFlagChange()});
  return std::max(end, state.now + kInstant);
}

bool IsLargeStep(const SimState& state, GameTime until, size_t most) {
  const GameDuration gap = state.context.has_hops() ? kBetweenHops : kBetweenWalks;
  const size_t events = state.wheel.CountUntil(until) * (1 + (until - state.now) / gap);
  // A copy of the world costs as much as an event for every sixteenth NPC.
  if (events > std::max(most, state.roster().by_id().size() / 16)) return true;
  if (state.drivers.CountNpcsExpiringBy(until) > most) return true;
  if (state.returns.first() <= until) {
    const ChangedInputs returns = ReturnsUntil(state, until);
    if (returns.npc_ids.size() > most || !DependentsOf(state, returns, most)) return true;
  }
  return state.context.NextFlagChange() <= until &&
         !DependentsOf(state, ClockFlagsUntil(state, until), most);
}

size_t NpcsHandledIn(const SimState& state, std::chrono::nanoseconds time) {
  const size_t npcs = state.roster().by_id().size();
  return time / (kTimePerNpc + state.context.router().SearchTimePerNpc(npcs));
}

}  // namespace belfry::sim
