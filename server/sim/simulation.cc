#include "sim/simulation.h"

#include <algorithm>

#include "sim/behaviour/detours.h"
#include "sim/behaviour/driver_changes.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/jump.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/population.h"
#include "sim/behaviour/replan.h"
#include "sim/behaviour/state_machine.h"
#include "sim/reload.h"

namespace belfry::sim {

Simulation::Simulation(std::shared_ptr<const World> world, GameTime now)
    : state_(ScheduleContext(std::move(world)), now) {
  Land(state_, roster().by_id(), Cause::kSpawned);
}

Simulation::Simulation(const Simulation& whole, std::span<const NpcIndex> npcs,
                       MarkerSet never_full)
    : state_(ScheduleContext(whole.context(), npcs), whole.now()) {
  state_.retained_acts = whole.state_.retained_acts;
  state_.drivers = whole.drivers().Subset(whole.roster(), npcs);
  state_.seats = whole.seats().Subset(npcs, std::move(never_full));
  state_.state_counts = {};
  for (NpcIndex index = 0; index < npcs.size(); ++index) {
    Npc& npc = state_.npcs[index] = whole.npc(npcs[index]);
    state_.overrides.Copy(whole.state_.overrides, npcs[index], index);
    if (npc.excused) Excuse(state_, index, ExcusedThrough(whole.state_, npcs[index]));
    ++state_.CountIn(npc.state);
    state_.Schedule(index, std::exchange(npc.next_event, kNever));
  }
}

Simulation Simulation::Copy() const {
  Simulation copy = *this;
  copy.set_listeners({});
  return copy;
}

Facing Simulation::FacingOf(NpcIndex index) const {
  const Npc& npc = state_.npcs[index];
  if (npc.state == State::kTalking) return npc.talk_facing;
  if (npc.moving()) return ViewOf(index).walk().HeadingAt(now()).value_or(npc.facing);
  const std::vector<Partner> partners = PartnersOf(index);
  if (partners.empty()) return npc.facing;
  return nav::Heading(PositionOf(index), partners.front().at).value_or(npc.facing);
}

std::vector<Partner> Simulation::PartnersOf(NpcIndex index) const {
  return sim::PartnersOf(roster(), state_.npcs, index);
}

bool Simulation::AnyIsPartner(std::span<const std::string> npc_ids) const {
  const absl::flat_hash_set<std::string> of_orders = drivers().Partners();
  return std::ranges::any_of(npc_ids, [&](const std::string& id) {
    return context().IsPartner(id) || of_orders.contains(id);
  });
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
  if (npc.state == State::kTalking) {
    if (new_facing) state_.Notify(index, Notice::kAppearance);
    return;
  }
  const bool was_moving = npc.moving();
  Halt(state_, index);
  state_.EnterState(index, State::kTalking, Cause::kStopped);
  if (was_moving) state_.ScheduleBy(index, kNever);
  FinishInstant(state_);
}

void Simulation::EndTalk(NpcIndex index) {
  const Npc& npc = state_.npcs[index];
  ReviewDriver(state_, index);
  if (npc.driver == Driver::kGame) {
    state_.EnterState(index, State::kAtPlace, Cause::kStayed);
  } else if (npc.has_walk()) {
    SetOff(state_, index);
  } else {
    const Decision decision = Decide(state_, index, now(), EntryLookup::kDue);
    ActOn(state_, index, decision, TripTo(state_, index, decision.appointment.stop.spot));
  }
  FinishInstant(state_);
}

void Simulation::ToggleFlags(std::span<const FlagIndex> flags) {
  Replan(state_, [&] {
    const Closure before = state_.closure();
    for (const FlagIndex flag : flags) state_.context.SetFlag(flag, !context().IsOn(flag));
    if (state_.closure() != before) ReviewWalks(state_, WayChange::kClosure);
  });
}

void Simulation::SetAnimals(MarkerIndex marker, std::optional<std::vector<std::string>> animals) {
  Replan(state_, [&] { state_.context.SetAnimals(marker, std::move(animals)); });
}

void Simulation::GiveOrder(Order order, std::optional<Serial> replaced) {
  std::vector<NpcIndex> concerned;
  if (replaced) concerned = state_.drivers.Remove(*replaced, roster());
  for (const std::string& id : order.npc_ids) {
    if (const std::optional<NpcIndex> index = roster().Find(id)) concerned.push_back(*index);
  }
  state_.retained_acts.Prune(state_.npcs);
  state_.drivers.Add(std::move(order));
  ReconsiderAll(state_, std::move(concerned));
  FinishInstant(state_);
}

void Simulation::StartRaid(const Raid& raid) {
  state_.retained_acts.Prune(state_.npcs);
  state_.drivers.Add(raid);
  for (const NpcIndex index : roster().by_id()) {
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
  ReconsiderAll(state_, state_.drivers.Remove(order_or_raid, roster()));
  FinishInstant(state_);
}

void Simulation::TakeControl(NpcIndex index, bool allow_talks) {
  Npc& npc = state_.npcs[index];
  npc.facing = FacingOf(index);
  npc.allows_talks = allow_talks;
  state_.seats.Hold(index, std::nullopt);
  ChangeDriver(state_, index, {Driver::kGame});
  state_.Schedule(index, kNever);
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
}

void Simulation::ReleaseControl(NpcIndex index) {
  state_.npcs[index].driver = Driver::kTimetable;  // So that a raid can catch it.
  const NpcView view = ViewOf(index);
  state_.drivers.Catch(view);
  ChangeDriver(state_, index, drivers().Strongest(view, NextFreeOf(view)));
  Reconsider(state_, index);
  FinishInstant(state_);
}

// Here and in Remove, other NPCs' plans change only if a `with` names one who comes or goes.
void Simulation::Spawn(std::span<const RosterEntry> entries) {
  std::vector<std::string> ids(entries.size());
  std::ranges::transform(entries, ids.begin(),
                         [](const RosterEntry& each) { return each.person.id(); });
  for (const std::string& id : ids) state_.absences.erase(id);
  const auto add = [&] { AddNpcs(state_, entries); };
  AnyIsPartner(ids) ? Replan(state_, add) : add();
}

void Simulation::Remove(std::span<const NpcIndex> npcs) {
  std::vector<std::string> ids(npcs.size());
  std::ranges::transform(npcs, ids.begin(), [&](NpcIndex index) { return roster().IdOf(index); });
  const auto remove = [&] { RemoveNpcs(state_, npcs); };
  AnyIsPartner(ids) ? Replan(state_, remove) : remove();
}

void Simulation::Reload(std::shared_ptr<nav::Router> router, const Directions& directions) {
  MigrateToWorld(state_, std::move(router), directions);
}

}  // namespace belfry::sim
