#include "sim/schedule/timetable.h"

#include <algorithm>

#include "sim/schedule/patrol.h"

namespace belfry::sim {

Slot Timetable::SlotAt(GameTime time, EntryLookup lookup) const {
  const Occurrence first = agenda_.InForceAt(time);
  const Occurrence second = agenda_.After(time);
  const Occurrence third = lookup == EntryLookup::kDue ? agenda_.After(second.start) : second;
  planner_.Prefetch(first, second, third);

  Slot slot{TaskOf(first, second), FirstChoiceOf(first)};
  const Choice next = FirstChoiceOf(second);
  SetNextSetOff(slot, second, next.stop.spot);
  if (lookup == EntryLookup::kInForce || time < slot.next_set_off) return slot;
  slot.task = TaskOf(second, third);
  slot.first_choice = next;
  SetNextSetOff(slot, third, FirstChoiceOf(third).stop.spot);
  return slot;
}

Appointment Resolve(const Planner& planner, const Slot& slot, GameTime time, EntryLookup lookup,
                    SeatFinder find_seat) {
  const Task& task = slot.task;
  const bool may_differ = slot.first_choice.stop.seat || planner.has_own_access();
  const Choice choice = may_differ ? planner.Choose(task, find_seat) : slot.first_choice;
  Appointment appointment{choice.plan, task.routine,      choice.stop,
                          task.start,  slot.next_set_off, slot.hurry_after};
  if (!choice.is_patrol) return appointment;

  const Patrol patrol(planner, *choice.plan, task, slot.next_spot);
  const int64_t number = lookup == EntryLookup::kDue ? patrol.DueAt(time) : patrol.InForceAt(time);
  appointment.stop = patrol.StopOf(number);
  appointment.start = patrol.StartOf(number);
  appointment.next_set_off = std::min(slot.next_set_off, patrol.SetOffFrom(number));
  if (number > 0) appointment.hurry_after = kNever;
  return appointment;
}

Choice Timetable::FirstChoiceOf(const Occurrence& occurrence) const {
  if (const Pick& common = occurrence.entry->common; common.plan) {
    const Choice choice = planner_.Take(common, occurrence.routine);
    if (!planner_.context().has_closables() ||
        planner_.CanReach(choice.stop.spot,
                          {.routine = occurrence.routine, .start = occurrence.start})) {
      return choice;
    }
  }
  return planner_.ChooseWithSeatsFree(TaskOf(occurrence, agenda_.After(occurrence.start)));
}

// An entry's set-off time is its start minus the time to walk from the previous entry's spot, and
// is never before that previous entry (or its last patrol stop) starts.
void Timetable::SetNextSetOff(Slot& slot, const Occurrence& next_entry, const Spot& next) const {
  slot.next_spot = next;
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
  slot.next_set_off = std::max(set_off, there);
}

// Between the spots that the two entries would have.
GameTime Timetable::SetOffTimeWithAllOpen(const Task& task, const Occurrence& next) const {
  const Planner open = planner_.WithAllWaysOpen();
  const Spot from = open.ChooseWithSeatsFree(task).stop.spot;
  const Spot to = open.ChooseWithSeatsFree(TaskOf(next, agenda_.After(next.start))).stop.spot;
  return planner_.SetOffTime(from, to, task.end);
}

}  // namespace belfry::sim
