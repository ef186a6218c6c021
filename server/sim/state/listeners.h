#pragma once

#include <functional>
#include <string>

#include "sim/state/directions.h"
#include "sim/state/npc.h"

// The events that a simulation emits, and the callbacks that observe them.
namespace belfry::sim {

enum class Cause : uint8_t {
  kSetOff,  // Also on a detour.
  kArrived,
  kStayed,   // With another plan, after a talk, or having given up its walk.
  kCrossed,  // A door.
  kStopped,  // By a talk.
  kStranded,
  kDriver,  // The only one that need not be a step of the state machine.
  kJump,
  kSpawned,
  kRemoved,  // Emitted while the roster still has it.
};

// A state transition of an NPC, emitted after its record is updated.
struct Transition {
  GameTime time;
  NpcIndex npc;
  State from;
  State to;
  Cause cause;
  Driver driver = Driver::kTimetable;  // From now on.
  bool hop = false;  // It begins or ends a wanderer's hop, or a walk that goes with one.
};

// A change to an NPC that is not a transition.
enum class Notice : uint8_t {
  kAppearance,  // Its facing, its partners, its markers' ids, or the position that the game
                // reports.
  kProfile,     // Its name, data or habits.
  kDiverted,    // It can no longer be simulated forward from its saved place.
  kReplanned,   // Its timetable may have changed, so its saved place should soon be renewed.
};

// Each is optional, and none may change the simulation. They are called in the middle of a change,
// when only the NPC of a transition is sure to be up to date.
struct Listeners {
  std::function<void(const Transition&)> transition;
  std::function<void(NpcIndex, Notice)> notice;
  std::function<void(GameTime to)> jump;  // Before anyone has moved.
  std::function<void(Serial)> expiry;     // Of an order or a raid, before its NPCs react.
  std::function<void(FlagIndex)> flag;    // It has toggled, and no NPC has reacted yet.
  std::function<void(const std::string& npc_id)> returned;  // Before the NPC is added again.
  std::function<void()> renumbering;  // Before a reload gives the markers other indices.

  // These two are for a StagedOperation. `touch` is told of each NPC whose records may change.
  // `pause` is called at short intervals, and may do other work that leaves this simulation alone.
  std::function<void(NpcIndex)> touch;
  std::function<void()> pause;
};

// A `pause` may look at the clock only this seldom, since that would be a good part of the work.
inline constexpr int kPausesPerClockReading = 16;

inline void PauseAfterLongStep(const std::function<void()>& pause) {
  for (int i = 0; i < kPausesPerClockReading; ++i) pause();
}

}  // namespace belfry::sim
