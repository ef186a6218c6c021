#include "sim/schedule/timetable.h"

#include <algorithm>

#include "sim/schedule/leaders.h"
#include "sim/schedule/patrol.h"
#include "sim/schedule/wander.h"

namespace belfry::sim {

Slot Timetable::SlotAt(GameTime time, EntryLookup lookup) const {
  const Occurrence first = agenda_.InForceAt(time);
  const Occurrence second = agenda_.After(first);
  const Occurrence third = lookup == EntryLookup::kDue ? agenda_.After(second) : second;
  planner_.Prefetch(first, second, third);

  Slot slot{TaskOf(first, second), FirstChoiceOf(first)};
  slot.may_follow = !first.entry->common.plan && MayFollow(slot.task);
  const Choice next = FirstChoiceOf(second);
  SetNextSetOff(slot, second, next);
  if (lookup == EntryLookup::kInForce || time < slot.next_set_off) return slot;
  slot.task = TaskOf(second, third);
  slot.first_choice = next;
  slot.may_follow = !second.entry->common.plan && MayFollow(slot.task);
  SetNextSetOff(slot, third, FirstChoiceOf(third));
  return slot;
}

Appointment Resolve(const Planner& planner, const Slot& slot, GameTime time, EntryLookup lookup,
                    SeatFinder find_seat, LeaderFinder find_leader) {
  const Task& task = slot.task;
  const bool may_differ =
      slot.first_choice.stop.seat || slot.may_follow || planner.has_own_access();
  const Choice choice =
      may_differ ? planner.Choose(task, find_seat, find_leader) : slot.first_choice;
  Appointment appointment{.plan = choice.plan,
                          .routine = task.routine,
                          .stop = choice.stop,
                          .start = task.start,
                          .next_set_off = slot.next_set_off,
                          .hurry_after = slot.hurry_after,
                          .until = task.until,
                          .leader = choice.leader};
  if (choice.is_patrol) {
    const Patrol patrol(planner, *choice.plan, task, slot.next_spot);
    const int64_t number = patrol.NumberAt(time, lookup);
    appointment.stop = patrol.StopOf(number);
    appointment.start = patrol.StartOf(number);
    appointment.next_set_off = std::min(slot.next_set_off, patrol.SetOffFrom(number));
    if (number > 0) appointment.hurry_after = kNever;
  } else if (choice.wanders) {
    const Wander wander(planner, choice, task.start, slot.next_set_off);
    const WanderStop stop =
        lookup == EntryLookup::kDue ? wander.DueAt(time) : wander.InForceAt(time);
    appointment.stop = stop.stop;
    appointment.start = stop.start;
    appointment.next_set_off = std::min(slot.next_set_off, stop.set_off);
    appointment.hop = stop.hop;
    if (stop.hop) appointment.hurry_after = kNever;
  }
  return appointment;
}

Choice Timetable::FirstChoiceOf(const Occurrence& occurrence) const {
  const Pick& common = occurrence.entry->common;
  if (common.plan && !planner_.context().has_closables()) {
    return planner_.Take(common, occurrence.routine);
  }
  if (common.plan) {
    const Choice choice = planner_.Take(common, occurrence.routine);
    const Task task{.routine = occurrence.routine, .start = occurrence.start};
    if (planner_.CanReach(choice.stop.spot, task)) return choice;
  }
  const Task task = TaskOf(occurrence, agenda_.After(occurrence));
  const auto has_partners = [](const Plan& plan) { return !plan.act->with.empty(); };
  if (planner_.context().has_closables() || std::ranges::none_of(task.plans, has_partners) ||
      MayFollow(task)) {
    return planner_.ChooseWithSeatsFree(task);
  }
  return CachedChoice(task, occurrence.entry - occurrence.day->entries.data());
}

// Only a plan with one place is cached, since that says all about the choice.
Choice Timetable::CachedChoice(const Task& task, uint16_t entry) const {
  PickCache& picks = planner_.context().picks();
  const PickCache::Key key{task.start, planner_.context().revision(), entry};
  if (const std::optional<uint8_t> plan = picks.Find(planner_.npc(), key)) {
    return planner_.TakeWithSeatsFree(task.plans[*plan], task.routine);
  }
  const Choice choice = planner_.ChooseWithSeatsFree(task);
  const auto plan = std::ranges::find(task.plans, choice.plan, [](auto& each) { return &each; });
  if (plan != task.plans.end() && plan->places.size() == 1) {
    picks.Add(planner_.npc(), key, plan - task.plans.begin());
  }
  return choice;
}

GameTime Timetable::UntilBefore(GameTime start) const {
  const GameTime until = agenda_.InForceAt(start - kInstant).until;
  return until <= start ? until : kNever;
}

void Timetable::SetNextSetOff(Slot& slot, const Occurrence& next_entry, const Choice& next) const {
  slot.next_spot = next.stop.spot;
  slot.next_leader = next.leader;
  std::optional<GameTime> set_off;
  if (slot.task.until != kNever) {
    set_off = slot.task.until;
  } else if (next.leader && next.leader == slot.first_choice.leader) {
    set_off = slot.task.end;
  } else if (slot.may_follow) {
    set_off = SetOffTimeFromLeader(planner_, slot, slot.next_spot);
  }
  slot.next_set_off = set_off ? *set_off : SetOffTimeFromSpot(slot, next_entry);
}

// An entry's set-off time is its start minus the time to walk from the previous entry's spot, and
// is never before that previous entry (or its last patrol stop) starts.
GameTime Timetable::SetOffTimeFromSpot(const Slot& slot, const Occurrence& next_entry) const {
  const Spot& next = slot.next_spot;
  Spot from = slot.first_choice.stop.spot;
  GameTime there = slot.task.start;
  if (slot.first_choice.is_patrol) {
    const Patrol patrol(planner_, *slot.first_choice.plan, slot.task, next);
    from = patrol.StopOf(patrol.last()).spot;
    there = patrol.StartOf(patrol.last());
  }
  GameTime set_off = planner_.SetOffTime(from, next, slot.task.end);
  // One that closed ways have caught elsewhere leaves in time from there. If they caught it on its
  // way, the entry that it had left does not become due again.
  if (planner_.context().has_closables()) {
    if (const std::optional<Spot> here = planner_.WhereIfKeptFrom(from, slot.task)) {
      set_off = std::min({set_off, planner_.SetOffTime(*here, next, slot.task.end),
                          SetOffTimeWithAllOpen(slot.task, next_entry)});
    }
  }
  if (slot.next_leader) {
    const GameTime start = std::min(slot.task.end, agenda_.UnvariedStartOf(next_entry));
    set_off =
        std::min(set_off, SetOffTimeOfLeader(*slot.next_leader, planner_, from.marker, start));
  }
  return std::max(set_off, there);
}

// Between the spots that the two entries would have.
GameTime Timetable::SetOffTimeWithAllOpen(const Task& task, const Occurrence& next) const {
  const Planner open = planner_.WithAllWaysOpen();
  const Spot from = open.ChooseWithSeatsFree(task).stop.spot;
  const Spot to = open.ChooseWithSeatsFree(TaskOf(next, agenda_.After(next))).stop.spot;
  return planner_.SetOffTime(from, to, task.end);
}

}  // namespace belfry::sim
