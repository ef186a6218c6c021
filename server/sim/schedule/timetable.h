#pragma once

#include "sim/schedule/planner.h"

namespace belfry::sim {

// A task, with its first choice of plan and the set-off time of the next entry.
struct Slot {
  Task task;
  Choice first_choice;             // With every seat free.
  GameTime next_set_off = kNever;  // When the next entry becomes due.
  Spot next_spot;                  // The next entry's spot.
  GameTime hurry_after = kNever;   // An NPC that would arrive later than this hurries.
};

// Where an NPC should be, and until when: an entry, or one stop of a patrol.
struct Appointment {
  const Plan* plan = nullptr;
  RoutineIndex routine = 0;
  Stop stop;
  GameTime start;
  GameTime next_set_off;
  GameTime hurry_after = kNever;
};

enum class EntryLookup : uint8_t {
  kInForce,  // The last that has started.
  kDue,      // The last whose set-off time has come: the one in force, or the one after it.
};

// One NPC's timetable: the entry in force or due at any time. Stateless and cheap to construct.
class Timetable {
 public:
  // It judges closed ways from `here`, or else from the NPC's home.
  Timetable(const ScheduleContext& context, NpcIndex npc, const std::optional<Origin>& here = {})
      : agenda_(context, npc), planner_(context, npc, here) {}

  const Agenda& agenda() const { return agenda_; }
  const Planner& planner() const { return planner_; }

  Slot SlotAt(GameTime time, EntryLookup lookup) const;

 private:
  Choice FirstChoiceOf(const Occurrence& occurrence) const;
  void SetNextSetOff(Slot& slot, const Occurrence& next_entry, const Spot& next) const;
  GameTime SetOffTimeWithAllOpen(const Task& task, const Occurrence& next) const;

  Agenda agenda_;
  Planner planner_;
};

// Resolves a slot to a plan and a stop at `time`, given the seats that are available and the ways
// that `planner` takes as open.
Appointment Resolve(const Planner& planner, const Slot& slot, GameTime time, EntryLookup lookup,
                    SeatFinder find_seat);

// The slot's first choice for such a planner, with every seat free.
inline Choice FirstChoiceFor(const Planner& planner, const Slot& slot) {
  return planner.has_own_access() ? planner.ChooseWithSeatsFree(slot.task) : slot.first_choice;
}

}  // namespace belfry::sim
