#pragma once

#include <cstdint>

#include "nav/route.h"
#include "sim/types.h"

namespace belfry::sim {

constexpr bool IsMoving(State state) {
  return state == State::kWalking || state == State::kHurrying;
}

// The state machine has fourteen transitions: all but the two between walking and hurrying, since
// the pace is chosen only on setting off and when a talk ends.
constexpr bool IsTransition(State from, State to) {
  return from == to || !IsMoving(from) || !IsMoving(to);
}

// An NPC's mutable state, which is most of a shard's memory. It is written only on an event; in
// between, position is computed from the time. Its origin is where it stands, or where its current
// walk began. That is its place, unless WalkOverrides has another.
struct Npc {
  const Act* act = nullptr;  // Of the plan that it last set off for or took up.
  Spot goal;                 // That plan's spot.
  RoutineIndex routine = 0;  // The routine under which it got that plan.
  Spot place;                // Where it last stood by a plan.

  // Cached: how long it will stay once it has arrived. Zero if unknown.
  std::chrono::duration<uint32_t, std::milli> stay{};

  GameDuration walk_left{};  // From its origin, at normal speed. Zero if there is no walk.
  GameTime deadline;         // The start of the entry that the walk is for.
  GameTime departed;         // These two are valid only while it moves.
  GameTime arrival;
  GameTime next_event = kNever;

  Facing facing = 0;  // At its goal, or as the game reports.
  Facing talk_facing = 0;
  State state = State::kAtPlace;
  Driver driver : 4 = Driver::kTimetable;
  Course course : 2 = Course::kStraight;  // Of its walk.
  bool has_doors : 1 = false;             // That walk goes through a door.
  bool hop : 1 = false;                   // That walk is a wanderer's hop, or goes with one.
  bool goal_between_places : 1 = false;   // See Stop::between_places.
  bool has_talker : 1 = false;  // If it is `talking` without one, a companion's talk holds it.
  bool has_until : 1 = false;   // In SimState::untils.
  bool depends_on_leader : 1 = false;  // These two are in the FollowTable.
  bool has_dependents : 1 = false;
  bool displaced : 1 = false;          // Its origin is not its place,
  bool off_spot : 1 = false;           // and not even the same point.
  bool excused : 1 = false;            // It may have no cause to hurry: see excuses.h.
  bool goal_marker_moved : 1 = false;  // A reload moved or removed its goal's marker.
  bool allows_talks : 1 = false;       // The game that controls it lets it talk.
  bool wants_seat : 1 = false;         // It waits for this millisecond's seat allocation.
  bool has_seat_record : 1 = false;    // It may hold a seat, or have been refused one.
  uint8_t instant_moves : 2 = 0;       // How often in a row it has moved in no time.
  bool stranded : 1 = false;           // It waits for a way to its goal's marker to open. Any walk
                                       // that it has leads out of a wall or a closed way.

  bool undirected : 1 = false;  // Cached: see SimState::MayBeDirected.

  bool exists() const { return act != nullptr; }
  bool moving() const { return IsMoving(state); }
  bool has_walk() const { return walk_left > GameDuration(0); }  // Under way, or frozen.
  bool on_usual_route() const {                                  // The best when every way is open.
    return course == Course::kShortest || course == Course::kShortestWithDoors;
  }
  bool at_goal() const {
    return !has_walk() && place == goal && !off_spot && driver != Driver::kGame;
  }
  bool away() const {  // It has left the world.
    return state == State::kAtPlace && exists() && act->mode == Mode::kAway && at_goal();
  }
  Origin OriginAtGoal() const {
    const bool has_marker = !goal_marker_moved && !stranded && !goal_between_places;
    return {goal.point, has_marker ? goal.marker : kNoMarker};
  }
};

static_assert(sizeof(Npc) == 104);

// GCC drops the calls of a function that only prefetches, unless it is inlined.
[[gnu::always_inline]] inline void Prefetch(const Npc& npc) {
  __builtin_prefetch(&npc);
  __builtin_prefetch(&npc.stay);
  __builtin_prefetch(&npc.state);
}

// Changes the state. A change that is no transition is a bug, and ends the process.
void Enter(Npc& npc, State state);

// The policy for a talk begun now, which is kNone for `never`. Away from its spot any other NPC has
// `hold`, unless a raid or the game drives it and forbids talks.
TalkPolicy TalkPolicyOf(const Npc& npc);

}  // namespace belfry::sim
