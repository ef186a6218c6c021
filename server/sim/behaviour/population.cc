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

// Other NPCs' plans change only if they name one who comes or goes.
void ChangePopulation(SimState& state, std::span<const std::string> npc_ids,
                      absl::FunctionRef<void()> change) {
  if (AnyIsNamed(state, npc_ids)) return Replan(state, Dependents(state.world(), {}), change);
  change();
  FinishInstant(state);
}

}  // namespace

std::vector<NpcIndex> Enrol(SimState& state, std::span<const RosterEntry> entries) {
  std::vector<NpcIndex> added = state.context.roster().Add(entries);
  state.npcs.resize(state.roster().index_limit());
  state.CountIn(State::kAtPlace) += added.size();
  return added;
}

void AddNpcs(SimState& state, std::span<const RosterEntry> entries) {
  const std::vector<NpcIndex> added = Enrol(state, entries);
  std::vector<NpcIndex> landing;
  for (const NpcIndex index : added) {
    if (!RestoreAbsent(state, index)) landing.push_back(index);
  }
  Land(state, landing);
  for (const NpcIndex index : added) state.Notify(index, Notice::kDiverted);
}

void RemoveNpcs(SimState& state, std::span<const NpcIndex> npcs) {
  for (const NpcIndex index : npcs) SetLeaders(state, index, {});
  for (const NpcIndex index : npcs) {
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
  }
  state.context.roster().Remove(npcs);
}

bool AnyIsNamed(const SimState& state, std::span<const std::string> npc_ids) {
  const absl::flat_hash_set<std::string> by_orders = state.drivers.NamedIds();
  const auto is_named = [&](const std::string& id) {
    return state.context.named_by_routines().contains(id) || by_orders.contains(id);
  };
  return std::ranges::any_of(npc_ids, [&](const std::string& id) {
    const std::optional<content::MemberId> member = content::ParseMemberId(id);
    return is_named(id) || (member && is_named(std::string(member->crowd)));
  });
}

void SpawnNpcs(SimState& state, std::span<const RosterEntry> entries) {
  if (entries.empty()) return;
  std::vector<std::string> ids(entries.size());
  std::ranges::transform(entries, ids.begin(),
                         [](const RosterEntry& each) { return each.person.id(); });
  for (const std::string& id : ids) {
    state.absences.erase(id);
    state.returns.Erase(id);
  }
  ChangePopulation(state, ids, [&] { AddNpcs(state, entries); });
}

void DespawnNpcs(SimState& state, std::span<const NpcIndex> npcs, GameTime until) {
  std::vector<std::string> ids;
  ids.reserve(npcs.size());
  for (const NpcIndex index : npcs) {
    ids.push_back(state.roster().IdOf(index));
    if (until != kNever) state.returns.Add({ids.back(), until, state.roster().EntryOf(index)});
  }
  ChangePopulation(state, ids, [&] { RemoveNpcs(state, npcs); });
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
