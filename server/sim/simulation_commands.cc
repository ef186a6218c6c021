#include <algorithm>
#include <utility>

#include "sim/simulation.h"

namespace belfry::sim {

void Simulation::BeginTalk(NpcIndex index, const Point& talker) {
  Npc& npc = npcs_[index];
  const Point here = PositionOf(index);
  const std::optional<Facing> toward_talker =
      here.space == talker.space ? Heading(here, talker) : std::nullopt;
  const Facing facing = toward_talker.value_or(FacingOf(index));
  const bool turns = std::exchange(npc.talk_facing, facing) != facing;
  if (npc.state == State::kTalking) {
    if (turns) Notify(index, Notice::kLook);
    return;
  }
  const bool was_moving = npc.moving();
  Halt(index);
  Announce(index, State::kTalking, Cause::kStopped);
  if (was_moving) Wake(index, kNever);
  Settle();
}

void Simulation::EndTalk(NpcIndex index) {
  const Npc& npc = npcs_[index];
  ReviewDriver(index);
  if (npc.driver == Driver::kGame) {
    Announce(index, State::kAtPlace, Cause::kStayed);
  } else if (npc.has_walk()) {
    SetOff(index);
  } else {
    const Decision decision = Decide(index, now_, Reading::kDue);
    ActOn(index, decision, TripTo(index, decision.appointment.stop.spot));
  }
  Settle();
}

void Simulation::ToggleFlags(std::span<const FlagIndex> flags) {
  Reread([&] {
    for (const FlagIndex flag : flags) setting_.SetFlag(flag, !setting_.IsOn(flag));
  });
}

void Simulation::SetAnimals(MarkerIndex marker, std::optional<std::vector<std::string>> animals) {
  Reread([&] { setting_.SetAnimals(marker, std::move(animals)); });
}

void Simulation::GiveOrder(Order order, std::optional<Serial> replaced) {
  std::vector<NpcIndex> concerned;
  if (replaced) concerned = drivers_.Remove(*replaced, roster());
  for (const std::string& id : order.npc_ids) {
    if (const std::optional<NpcIndex> index = roster().Find(id)) concerned.push_back(*index);
  }
  kept_acts_.Prune(npcs_);
  drivers_.Add(std::move(order));
  ReconsiderAll(std::move(concerned));
  Settle();
}

void Simulation::StartRaid(const Raid& raid) {
  kept_acts_.Prune(npcs_);
  drivers_.Add(raid);
  for (const NpcIndex index : roster().by_id()) {
    const Duty duty = drivers_.DutyOf(index);
    const bool is_driven = duty.serial == raid.serial;  // By the raid that this replaces.
    if (is_driven && npcs_[index].moving() && Foresee(index, now_).stop.spot != npcs_[index].goal) {
      ChangeDriver(index, duty);
    }
    if (is_driven || drivers_.CatchTime(raid, SubjectOf(index)) != kNever) Reconsider(index);
  }
  Settle();
}

void Simulation::Cancel(Serial order_or_raid) {
  ReconsiderAll(drivers_.Remove(order_or_raid, roster()));
  Settle();
}

void Simulation::TakeControl(NpcIndex index, bool allow_talks) {
  Npc& npc = npcs_[index];
  npc.facing = FacingOf(index);
  npc.sociable = allow_talks;
  seats_.Hold(index, std::nullopt);
  ChangeDriver(index, {Driver::kGame});
  Schedule(index, kNever);
}

void Simulation::MoveControlled(NpcIndex index, const Point& position,
                                std::optional<Facing> facing) {
  Npc& npc = npcs_[index];
  const Point before = PositionOf(index);
  if (!facing && before.space == position.space) facing = Heading(before, position);
  if (position == before && facing.value_or(npc.facing) == npc.facing) return;
  npc.facing = facing.value_or(npc.facing);
  if (position != before) detours_.Put(index, npc, npc.place, {position});
  Notify(index, Notice::kLook);
}

void Simulation::ReleaseControl(NpcIndex index) {
  Npc& npc = npcs_[index];
  npc.driver = Driver::kTimetable;  // For now. Its duty still says that the game drives it.
  drivers_.Catch(SubjectOf(index));
  ChangeDriver(index, drivers_.Strongest(SubjectOf(index), OutlookOf(SubjectOf(index))));
  Reconsider(index);
  Settle();
}

void Simulation::Spawn(std::span<const Recruit> recruits) {
  std::vector<std::string> ids(recruits.size());
  std::ranges::transform(recruits, ids.begin(),
                         [](const Recruit& each) { return each.person.id(); });
  for (const std::string& id : ids) absences_.erase(id);
  ChangeCast(ids, [&] { Enlist(recruits); });
}

void Simulation::Remove(std::span<const NpcIndex> npcs) {
  std::vector<std::string> ids(npcs.size());
  std::ranges::transform(npcs, ids.begin(), [&](NpcIndex index) { return roster().IdOf(index); });
  ChangeCast(ids, [&] { Discharge(npcs); });
}

// A plan's `with` may depend on those who come or go.
void Simulation::ChangeCast(std::span<const std::string> ids, absl::FunctionRef<void()> change) {
  if (AnyIsPartner(ids)) {
    Reread(change);
  } else {
    change();
  }
}

void Simulation::Enlist(std::span<const Recruit> recruits) {
  const std::vector<NpcIndex> added = setting_.roster().Add(recruits);
  npcs_.resize(roster().index_limit());
  census_[static_cast<size_t>(State::kAtPlace)] += added.size();
  std::vector<NpcIndex> landing;
  for (const NpcIndex index : added) {
    if (!Recall(index)) landing.push_back(index);
  }
  Land(landing, Cause::kSpawned);
  for (const NpcIndex index : added) Notify(index, Notice::kDiverted);
}

// Gives one that comes back what was kept of it, and returns whether that includes where it stood.
bool Simulation::Recall(NpcIndex index) {
  if (absences_.empty()) return false;
  const auto kept = absences_.extract(roster().IdOf(index));
  if (kept.empty()) return false;
  const auto& [saved, raids] = kept.mapped();
  for (const Serial raid : raids) drivers_.MarkCaught(index, raid);
  if (!saved) return false;
  detours_.Put(index, npcs_[index], saved->place, saved->at);
  Assign(index, drivers_.InForce(SubjectOf(index)));
  TakeUp(index, Decide(index, now_, Reading::kDue));
  Announce(index, State::kAtPlace, Cause::kSpawned);
  return true;
}

void Simulation::Discharge(std::span<const NpcIndex> npcs) {
  for (const NpcIndex index : npcs) {
    Halt(index);
    Announce(index, State::kAtPlace, Cause::kRemoved);
    --census_[static_cast<size_t>(State::kAtPlace)];
    DropWalk(index);
    detours_.Put(index, npcs_[index], {}, On({}));
    npcs_[index] = {};
    ReviewCompany(index);
    seats_.Hold(index, std::nullopt);
    seats_.ForgetRefusals(index);
    drivers_.Forget(index);
  }
  setting_.roster().Remove(npcs);
}

// Makes a change after which timetables may read otherwise. Those at a place turn to theirs at
// once, the others when they are done, and nobody is late for a walk that the change has given
// them.
void Simulation::Reread(absl::FunctionRef<void()> change) {
  const auto due_point = [&](NpcIndex index) { return Foresee(index, now_).stop.spot.point; };
  std::vector<std::pair<NpcIndex, Point>> busy;
  for (const NpcIndex index : roster().by_id()) {
    if (npcs_[index].state != State::kAtPlace) busy.emplace_back(index, due_point(index));
  }
  change();
  for (const auto& [index, point] : busy) {
    if (roster().Has(index) && due_point(index) != point) npcs_[index].excused = true;
  }
  for (const NpcIndex index : roster().by_id()) {
    if (npcs_[index].state == State::kAtPlace) npcs_[index].excused = true;
    npcs_[index].stay = {};
    Reconsider(index);
  }
  Settle();
}

}  // namespace belfry::sim
