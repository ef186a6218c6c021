#pragma once

#include "sim/schedule/planner.h"

namespace belfry::sim {

// A task, with its first choice of plan and the set-off time of the next entry.
struct Slot {
  Task task;
  Choice first_choice;                  // With every seat free.
  GameTime next_set_off = kNever;       // When the next entry becomes due.
  Spot next_spot;                       // The next entry's spot.
  GameTime hurry_after = kNever;        // An NPC that would arrive later than this hurries.
  bool may_follow = false;              // A plan of the task does.
  std::optional<NpcIndex> next_leader;  // Whom it follows in the next entry.
};

// Where an NPC should be, and until when: an entry, or one stop of a patrol or a wanderer.
struct Appointment {
  const Plan* plan = nullptr;
  RoutineIndex routine = 0;
  Stop stop;
  GameTime start;
  GameTime next_set_off;
  GameTime hurry_after = kNever;
  GameTime until = kNever;  // The task's.
  std::optional<Hop> hop;   // The walk to it, if that is one.
  std::optional<NpcIndex> leader;
};

// One NPC's timetable: the entry in force or due at any time. Stateless and cheap to construct.
class Timetable {
 public:
  // It judges closed ways from `here`, or else from the NPC's home.
  Timetable(const ScheduleContext& context, NpcIndex npc, const std::optional<Origin>& here = {})
      : agenda_(context, npc), planner_(context, npc, here) {}
  explicit Timetable(const Planner& planner)
      : agenda_(planner.context(), planner.npc()), planner_(planner) {}

  const Agenda& agenda() const { return agenda_; }
  const Planner& planner() const { return planner_; }

  Slot SlotAt(GameTime time, EntryLookup lookup) const;
  Choice FirstChoiceOf(const Occurrence& occurrence) const;

  // The `until` of the entry before the one that starts at `start`.
  GameTime UntilBefore(GameTime start) const;

 private:
  Choice CachedChoice(const Task& task, uint16_t entry) const;
  void SetNextSetOff(Slot& slot, const Occurrence& next_entry, const Choice& next) const;
  GameTime SetOffTimeFromSpot(const Slot& slot, const Occurrence& next_entry) const;
  GameTime SetOffTimeWithAllOpen(const Task& task, const Occurrence& next) const;

  Agenda agenda_;
  Planner planner_;
};

// Resolves a slot to a plan and a stop at `time`, given the seats that are available, where the
// leaders are, and the ways that `planner` takes as open.
Appointment Resolve(const Planner& planner, const Slot& slot, GameTime time, EntryLookup lookup,
                    SeatFinder find_seat, LeaderFinder find_leader);

// The slot's first choice for such a planner, with every seat free.
inline Choice FirstChoiceFor(const Planner& planner, const Slot& slot) {
  return planner.has_own_access() ? planner.ChooseWithSeatsFree(slot.task) : slot.first_choice;
}

}  // namespace belfry::sim
