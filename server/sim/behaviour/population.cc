#include "sim/behaviour/population.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/behaviour/company/following.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/jump.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/replan.h"
#include "sim/behaviour/state_machine.h"

namespace belfry::sim {
namespace {

// Applies the NPC's Absence, if it has one, and returns whether that includes a place.
bool RestoreAbsent(SimState& state, NpcIndex index) {
  if (state.absences.empty()) return false;
  const auto absence = state.absences.extract(state.roster().IdOf(index));
  if (absence.empty()) return false;
  const auto& [saved, raids] = absence.mapped();
  for (const Serial raid : raids) state.drivers.MarkCaught(index, raid);
  if (!saved) return false;
  state.overrides.SetPlace(index, state.npcs[index], saved->place, saved->at);
  state.Assign(index, state.drivers.InForce(state.ViewOf(index)));
  TakeUp(state, index, Decide(state, index, state.now, EntryLookup::kDue));
  state.EnterState(index, State::kAtPlace, Cause::kSpawned);
  return true;
}

}  // namespace

std::vector<NpcIndex> Enrol(SimState& state, std::span<const RosterEntry> entries) {
  if (entries.empty()) return {};
  std::vector<NpcIndex> added = state.context.mutable_roster().Add(entries);
  state.npcs.resize(state.roster().index_limit());
  state.CountIn(State::kAtPlace) += added.size();
  return added;
}

std::vector<NpcIndex> AddNpcs(SimState& state, std::span<const RosterEntry> entries) {
  std::vector<NpcIndex> added = Enrol(state, entries);
  std::vector<NpcIndex> landing;
  for (const NpcIndex index : added) {
    if (!RestoreAbsent(state, index)) landing.push_back(index);
  }
  Land(state, landing);
  for (const NpcIndex index : added) state.Notify(index, Notice::kDiverted);
  return added;
}

void RemoveNpcs(SimState& state, std::span<const NpcIndex> npcs) {
  for (const NpcIndex index : npcs) SetLeaders(state, index, {});
  for (const NpcIndex index : npcs) {
    state.Pause();
    DisbandFollowers(state, index);
    Halt(state, index);
    state.EnterState(index, State::kAtPlace, Cause::kRemoved);
    --state.CountIn(State::kAtPlace);
    DropWalk(state, index);
    state.overrides.SetPlace(index, state.npcs[index], {}, nav::OriginFrom({}));
    EndExcuse(state, index);
    state.SetUntil(index, kNever);
    state.npcs[index] = Npc();
    state.UpdatePartners(index);
    state.seats.Hold(index, std::nullopt);
    state.seats.ForgetRefusals(index);
    state.drivers.Forget(index);
    state.slots.Forget(index);
  }
  state.context.mutable_roster().Remove(npcs);
}

ChangedInputs InputsOf(std::span<const RosterEntry> entries) {
  ChangedInputs inputs;
  for (const RosterEntry& entry : entries) inputs.npc_ids.push_back(entry.person.id());
  return inputs;
}

ChangedInputs InputsOf(const Roster& roster, std::span<const NpcIndex> npcs) {
  ChangedInputs inputs;
  for (const NpcIndex npc : npcs) inputs.npc_ids.push_back(roster.IdOf(npc));
  return inputs;
}

void SpawnNpcs(SimState& state, std::span<const RosterEntry> entries) {
  if (entries.empty()) return;
  const ChangedInputs inputs = InputsOf(entries);
  for (const std::string& id : inputs.npc_ids) {
    state.absences.erase(id);
    state.returns.Erase(id);
  }
  Replan replan(state, DependentsOf(state, inputs));
  AddNpcs(state, entries);
  replan.OutdatePlaces();
  replan.Finish();
}

void DespawnNpcs(SimState& state, std::span<const NpcIndex> npcs, GameTime until) {
  const Roster& roster = state.roster();
  if (until != kNever) {
    for (const NpcIndex npc : npcs)
      state.returns.Add({roster.IdOf(npc), until, roster.EntryOf(npc)});
  }
  Replan replan(state, DependentsOf(state, InputsOf(roster, npcs)));
  RemoveNpcs(state, npcs);
  replan.ForgetRemoved();
  replan.OutdatePlaces();
  replan.Finish();
}

std::vector<RosterEntry> TakeReturning(SimState& state) {
  std::vector<RosterEntry> entries;
  for (Returns::Return& due : state.returns.TakeDue(state.now)) {
    if (state.listeners.returned) state.listeners.returned(due.npc_id);
    if (due.entry) entries.push_back(*std::move(due.entry));
  }
  return entries;
}

}  // namespace belfry::sim
