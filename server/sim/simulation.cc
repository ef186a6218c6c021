#include "sim/simulation.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "sim/behaviour/company/companions.h"
#include "sim/behaviour/driver_changes.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/flag_changes.h"
#include "sim/behaviour/jump.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/population.h"
#include "sim/behaviour/replan.h"
#include "sim/behaviour/state_machine.h"
#include "sim/reload/reload.h"

namespace belfry::sim {

Simulation::Simulation(std::shared_ptr<const World> world, GameTime now)
    : state_(ScheduleContext(std::move(world)), now) {
  Land(state_, roster().by_id());
  FinishInstant(state_);
}

Simulation::Simulation(const Simulation& whole, std::span<const NpcIndex> npcs,
                       MarkerSet never_full, std::span<const std::string> returning)
    : state_(ScheduleContext(whole.context(), npcs), whole.now()) {
  state_.retained_acts = whole.state_.retained_acts;
  state_.drivers = whole.drivers().Subset(whole.roster(), npcs);
  state_.seats = whole.seats().Subset(npcs, std::move(never_full));
  state_.state_counts = {};
  for (NpcIndex index = 0; index < npcs.size(); ++index) {
    Npc& npc = state_.npcs[index] = whole.npc(npcs[index]);
    state_.overrides.Copy(whole.state_.overrides, npcs[index], index);
    if (npc.excused) Excuse(state_, index, ExcusedThrough(whole.state_, npcs[index]));
    if (npc.has_until) state_.untils[index] = whole.state_.UntilOf(npcs[index]);
    if (npc.state == State::kTalking && !npc.has_talker)
      state_.companions_to_review.push_back(index);
    ++state_.CountIn(npc.state);
    state_.Schedule(index, std::exchange(npc.next_event, kNever));
  }
  state_.follows = whole.state_.follows.Subset(npcs, state_.npcs);
  for (const std::string& id : returning) {
    const Returns::Return* found = whole.state_.returns.Find(id);
    if (found == nullptr || !found->entry) continue;
    state_.returns.Add(*found);
    state_.drivers.CopyOrdersOf(found->entry->person, whole.drivers());
  }
}

Simulation Simulation::Copy() const {
  Simulation copy = *this;
  copy.set_listeners({});
  return copy;
}

std::vector<Partner> Simulation::PartnersOf(NpcIndex index) const {
  return sim::PartnersOf(roster(), state_.npcs, index);
}

std::optional<GameTime> Simulation::UntilOf(NpcIndex index) const {
  return npc(index).has_until ? std::optional(state_.UntilOf(index)) : std::nullopt;
}

std::optional<NpcIndex> Simulation::LeaderOf(NpcIndex index) const {
  const Following* following = state_.FollowingOf(index);
  return following != nullptr ? std::optional(following->leader) : std::nullopt;
}

std::vector<NpcIndex> Simulation::FollowersOf(NpcIndex index) const {
  if (!npc(index).has_dependents) return {};
  std::vector<NpcIndex> found = {index};
  absl::flat_hash_set<NpcIndex> seen = {index};
  for (size_t next = 0; next < found.size(); ++next) {
    if (!npc(found[next]).has_dependents) continue;
    for (const NpcIndex follower : state_.follows.DependentsOf(found[next])) {
      if (seen.insert(follower).second) found.push_back(follower);
    }
  }
  found.erase(found.begin());
  return found;
}

std::optional<GameTime> Simulation::ReturnOf(const std::string& npc_id) const {
  const Returns::Return* found = state_.returns.Find(npc_id);
  return found != nullptr ? std::optional(found->time) : std::nullopt;
}

bool Simulation::IsJump(GameTime time) const { return sim::IsJump(now(), time, world().tuning); }

void Simulation::RunTo(GameTime time) { sim::RunTo(state_, time); }

void Simulation::JumpTo(GameTime time) { sim::JumpTo(state_, time); }

void Simulation::BeginTalk(NpcIndex index, const Point& talker) {
  Npc& npc = state_.npcs[index];
  const Point here = PositionOf(index);
  const std::optional<Facing> toward_talker =
      here.space == talker.space ? nav::Heading(here, talker) : std::nullopt;
  const Facing facing = toward_talker.value_or(FacingOf(index));
  const bool new_facing = std::exchange(npc.talk_facing, facing) != facing;
  if (!npc.has_talker) state_.Touch(index);
  npc.has_talker = true;
  if (npc.state == State::kTalking) {
    if (new_facing) state_.Notify(index, Notice::kAppearance);
    return;
  }
  HoldStill(state_, index);
  FinishInstant(state_);
}

void Simulation::EndTalk(NpcIndex index) {
  Npc& npc = state_.npcs[index];
  state_.Touch(index);
  npc.has_talker = false;
  if (npc.depends_on_leader) state_.ReviewLeadersOf(index);
  ReviewCompanion(state_, index);
  FinishInstant(state_);
}

void Simulation::SetFlags(std::span<const FlagChange> changes) { ChangeFlags(state_, changes); }

void Simulation::SetAnimals(MarkerIndex marker, std::optional<std::vector<std::string>> animals) {
  Replan replan(state_, DependentsOf(state_, {.animals_at = marker}));
  state_.context.SetAnimals(marker, std::move(animals));
  replan.OutdatePlaces();
  replan.Finish();
}

void Simulation::GiveOrder(Order order, std::optional<Serial> replaced) {
  std::vector<NpcIndex> concerned;
  if (replaced) concerned = state_.RemoveDriver(*replaced);
  for (const std::string& id : order.npc_ids) {
    if (const std::optional<NpcIndex> index = roster().Find(id)) concerned.push_back(*index);
  }
  state_.retained_acts.Prune(state_.npcs);
  state_.drivers.Add(std::move(order));
  for (const NpcIndex index : concerned) state_.npcs[index].undirected = false;
  ReconsiderAll(state_, std::move(concerned));
  FinishInstant(state_);
}

void Simulation::StartRaid(const Raid& raid, std::span<const NpcIndex> npcs) {
  state_.retained_acts.Prune(state_.npcs);
  state_.drivers.Add(raid);
  for (const NpcIndex index : npcs) state_.npcs[index].undirected = false;
  for (const NpcIndex index : npcs) {
    state_.Pause();
    const Assignment assignment = drivers().AssignmentOf(index);
    const bool is_driven = assignment.serial == raid.serial;  // By the raid that this replaces.
    if (is_driven && npc(index).moving() && DueSpot(state_, index) != npc(index).goal) {
      ChangeDriver(state_, index, assignment);
    }
    if (is_driven || drivers().CatchTime(raid, ViewOf(index)) != kNever) Reconsider(state_, index);
  }
  FinishInstant(state_);
}

void Simulation::Cancel(Serial order_or_raid) {
  ReconsiderAll(state_, state_.RemoveDriver(order_or_raid));
  FinishInstant(state_);
}

void Simulation::TakeControl(NpcIndex index, bool allow_talks) {
  Npc& npc = state_.npcs[index];
  npc.facing = FacingOf(index);
  npc.allows_talks = allow_talks;
  state_.seats.Hold(index, std::nullopt);
  ChangeDriver(state_, index, {Driver::kGame});
  state_.Schedule(index, kNever);
  FinishInstant(state_);
}

void Simulation::MoveControlled(NpcIndex index, const Point& position,
                                std::optional<Facing> facing) {
  Npc& npc = state_.npcs[index];
  const Point before = PositionOf(index);
  if (!facing && before.space == position.space) facing = nav::Heading(before, position);
  if (position == before && facing.value_or(npc.facing) == npc.facing) return;
  npc.facing = facing.value_or(npc.facing);
  if (position != before) state_.overrides.SetPlace(index, npc, npc.place, {position});
  state_.Notify(index, Notice::kAppearance);
  state_.ReviewDependentsOf(index);
  FinishInstant(state_);
}

void Simulation::ReleaseControl(NpcIndex index) {
  state_.npcs[index].driver = Driver::kTimetable;  // So that a raid can catch it.
  const NpcView view = ViewOf(index);
  state_.drivers.Catch(view);
  ChangeDriver(state_, index, drivers().Strongest(view, NextFreeOf(view)));
  Reconsider(state_, index);
  FinishInstant(state_);
}

void Simulation::Spawn(std::span<const RosterEntry> entries) { SpawnNpcs(state_, entries); }

void Simulation::Remove(std::span<const NpcIndex> npcs, GameTime until) {
  DespawnNpcs(state_, npcs, until);
}

void Simulation::SetReturn(const std::string& npc_id, GameTime until) {
  if (until == kNever) return state_.returns.Erase(npc_id);
  std::optional<RosterEntry> entry;
  if (const Returns::Return* earlier = state_.returns.Find(npc_id)) {
    entry = earlier->entry;
  } else if (const std::optional<Person> person = FindPerson(world(), npc_id)) {
    entry.emplace(*person);
  }
  state_.returns.Add({npc_id, until, std::move(entry)});
}

ReloadReport Simulation::Reload(ReloadPlan& plan) { return MigrateToWorld(state_, plan); }

}  // namespace belfry::sim
