#pragma once

#include <cstdint>

#include "sim/geometry.h"
#include "sim/types.h"

namespace belfry::sim {

enum class State : uint8_t { kAtPlace, kWalking, kHurrying, kTalking };

constexpr bool IsMoving(State state) {
  return state == State::kWalking || state == State::kHurrying;
}

// The state machine has fourteen transitions: all but the two between walking and hurrying, since
// the pace is chosen only on setting off and when a talk ends.
constexpr bool IsTransition(State from, State to) {
  return from == to || !IsMoving(from) || !IsMoving(to);
}

inline constexpr GameTime kNever = GameTime::max();

// All that changes about an NPC. It is written only when something happens to it; in between, its
// position follows from the time.
struct Npc {
  const Plan* plan = nullptr;  // The one that it last set off for or took up.
  Spot goal;                   // That plan's spot.
  Spot place;                  // Where it last stood by its timetable.
  Point at;                    // Where it stands, or where the walk under way began.

  GameDuration walk_left{};      // From `at`, at normal speed. Zero if there is no walk.
  GameTime deadline;             // The start of the entry that the walk is for.
  GameTime departed;             // Only while it moves.
  GameTime next_event = kNever;  // While it moves, its arrival.

  Facing talk_facing = 0;
  State state = State::kAtPlace;

  bool moving() const { return IsMoving(state); }
  bool has_walk() const { return walk_left > GameDuration(0); }  // Under way, or frozen.
  bool at_goal() const { return !has_walk() && place == goal && at == goal.point; }
};

// Changes the state. A change that is no transition is a bug, and ends the process.
void Enter(Npc& npc, State state);

Point PositionAt(const Npc& npc, GameTime time);
Facing FacingOf(const Npc& npc, const World& world);

// What would govern a talk begun now. Away from its spot that is always `hold`.
TalkPolicy TalkPolicyOf(const Npc& npc);

// The ground that the NPC stays on until its next transition.
Box Reach(const Npc& npc);

}  // namespace belfry::sim
