#pragma once

#include <cstdint>
#include <memory>

#include "sim/route.h"
#include "sim/types.h"

namespace belfry::sim {

enum class State : uint8_t { kAtPlace, kWalking, kHurrying, kTalking };

// What decides where an NPC goes, weakest first.
enum class Driver : uint8_t { kTimetable, kOrder, kRaid, kGame };

constexpr bool IsMoving(State state) {
  return state == State::kWalking || state == State::kHurrying;
}

// The state machine has fourteen transitions: all but the two between walking and hurrying, since
// the pace is chosen only on setting off and when a talk ends.
constexpr bool IsTransition(State from, State to) {
  return from == to || !IsMoving(from) || !IsMoving(to);
}

// All that changes about an NPC. It is written only when something happens to it; in between, its
// position follows from the time.
struct Npc {
  std::shared_ptr<const Act> act;      // Of the plan that it last set off for or took up.
  std::shared_ptr<const Route> route;  // What its walk passes between `at` and `goal`, if anything.
  Spot goal;                           // That plan's spot.
  Spot place;                          // Where it last stood by a plan.
  Footing at;                          // Where it stands, or where the walk under way began.
  RoutineIndex routine = 0;            // The one that it had that plan under.

  GameDuration walk_left{};  // From `at`, at normal speed. Zero if there is no walk.
  GameTime deadline;         // The start of the entry that the walk is for.
  GameTime departed;         // These two hold only while it moves.
  GameTime arrival;
  GameTime next_event = kNever;

  Facing facing = 0;  // At its goal, or as the game reports.
  Facing talk_facing = 0;
  State state = State::kAtPlace;
  Driver driver = Driver::kTimetable;
  bool excused : 1 = false;       // It will not be late for its next walk.
  bool goal_strayed : 1 = false;  // A reload took its goal's marker from beside the spot.
  bool sociable : 1 = false;      // The game that controls it lets it talk.
  bool asking : 1 = false;        // It waits for this millisecond's seats to be dealt.

  bool moving() const { return IsMoving(state); }
  bool has_walk() const { return walk_left > GameDuration(0); }  // Under way, or frozen.
  bool at_goal() const {
    return !has_walk() && place == goal && at.point == goal.point && driver != Driver::kGame;
  }
  Footing FootingAtGoal() const { return {goal.point, goal_strayed ? kNoMarker : goal.marker}; }
};

// Changes the state. A change that is no transition is a bug, and ends the process.
void Enter(Npc& npc, State state);

Point PositionAt(const Npc& npc, GameTime time);

// What would govern a talk begun now. Away from its spot that is `hold`, if it talks at all.
TalkPolicy TalkPolicyOf(const Npc& npc);

// The ground that the NPC stays on from `time` until its next transition.
Box Reach(const Npc& npc, GameTime time);

}  // namespace belfry::sim
