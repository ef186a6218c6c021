#include "sim/timetable.h"

#include <algorithm>

#include "sim/patrol.h"

namespace belfry::sim {
namespace {

bool IsPatrol(const Choice& choice) { return choice.plan->act->mode == Mode::kPatrol; }

}  // namespace

Slot Timetable::SlotAt(GameTime time, Reading reading) const {
  const Turn second = agenda_.After(time);
  const Turn third = agenda_.After(second.start);
  Slot in_force = SlotOf(agenda_.InForceAt(time), second);
  Slot next = SlotOf(second, third);
  Link(in_force, next);
  if (reading == Reading::kInForce || time < in_force.next_set_off) return in_force;
  Link(next, SlotOf(third, agenda_.After(third.start)));
  return next;
}

Appointment Timetable::Resolve(const Slot& slot, GameTime time, Reading reading,
                               SeatFinder find_seat) const {
  const Task& task = slot.task;
  const Choice choice =
      slot.first_choice.stop.seat ? planner_.Choose(task, find_seat) : slot.first_choice;
  Appointment appointment{choice.plan, task.routine,      choice.stop,
                          task.start,  slot.next_set_off, slot.hurry_after};
  if (!IsPatrol(choice)) return appointment;

  const Patrol patrol(planner_, *choice.plan, task, slot.next_spot);
  const int64_t number = reading == Reading::kDue ? patrol.DueAt(time) : patrol.InForceAt(time);
  appointment.stop = patrol.StopOf(number);
  appointment.start = patrol.StartOf(number);
  appointment.next_set_off = std::min(slot.next_set_off, patrol.SetOffFrom(number));
  if (number > 0) appointment.hurry_after = kNever;
  return appointment;
}

Slot Timetable::SlotOf(const Turn& turn, const Turn& next) const {
  const Task task = TaskOf(turn, next);
  return {task, planner_.ChooseWithSeatsFree(task)};
}

// An entry's set-off time is its start less the walk from the spot before it, and never before the
// NPC is meant to be at that spot.
void Timetable::Link(Slot& slot, const Slot& next) const {
  slot.next_spot = next.first_choice.stop.spot;
  Spot from = slot.first_choice.stop.spot;
  GameTime there = slot.task.start;
  if (IsPatrol(slot.first_choice)) {
    const Patrol patrol(planner_, *slot.first_choice.plan, slot.task, slot.next_spot);
    from = patrol.StopOf(patrol.last()).spot;
    there = patrol.StartOf(patrol.last());
  }
  slot.next_set_off = std::max(next.task.start - planner_.WalkingTime(from, slot.next_spot), there);
}

}  // namespace belfry::sim
