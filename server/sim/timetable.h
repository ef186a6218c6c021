#pragma once

#include "sim/planner.h"

namespace belfry::sim {

// A task in its place in the day.
struct Slot {
  Task task;
  Choice first_choice;             // With every seat free.
  GameTime next_set_off = kNever;  // When the entry after this one falls due,
  Spot next_spot;                  // and where that is.
  GameTime hurry_after = kNever;   // Whoever would walk in later than this is told to hurry.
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

enum class Reading : uint8_t {
  kInForce,  // The last that has started.
  kDue,      // The last whose set-off time has come: the one in force, or the one after it.
};

// What the content asks of one NPC, at any time. It holds no state and costs nothing to make.
class Timetable {
 public:
  Timetable(const Setting& setting, NpcIndex npc) : agenda_(setting, npc), planner_(setting, npc) {}

  const Agenda& agenda() const { return agenda_; }
  const Planner& planner() const { return planner_; }

  Slot SlotAt(GameTime time, Reading reading) const;

  // What a slot comes to at `time`, with the seats that can be had.
  Appointment Resolve(const Slot& slot, GameTime time, Reading reading, SeatFinder find_seat) const;

 private:
  Choice FirstChoiceOf(const Turn& turn) const;
  void Link(Slot& slot, const Spot& next) const;

  Agenda agenda_;
  Planner planner_;
};

}  // namespace belfry::sim
