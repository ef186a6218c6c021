#pragma once

#include <functional>

#include "sim/directions.h"
#include "sim/npc.h"

// What a simulation tells of itself.
namespace belfry::sim {

enum class Cause : uint8_t {
  kSetOff,
  kArrived,
  kStayed,   // With another plan, or after a talk.
  kCrossed,  // A door.
  kStopped,  // By a talk.
  kDriver,   // The only one that need not be a step of the state machine.
  kJump,
  kSpawned,
  kRemoved,  // Told while the roster still has it.
};

// Something that happened to an NPC, told once its record shows it.
struct Transition {
  GameTime time;
  NpcIndex npc;
  State from;
  State to;
  Cause cause;
};

// A change to an NPC that is no transition.
enum class Notice : uint8_t {
  kLook,      // Its facing, its partners, its markers' ids, or the position that the game reports.
  kProfile,   // Its name, data or habits.
  kDiverted,  // Its day can no longer be worked out from its own earlier place.
};

// Each may be left out, and none may change the simulation. They are called in the middle of a
// change, when only the NPC of a transition is sure to be up to date.
struct Listeners {
  std::function<void(const Transition&)> transition;
  std::function<void(NpcIndex, Notice)> notice;
  std::function<void(GameTime to)> jump;  // Before anyone has moved.
  std::function<void(Serial)> expiry;     // Of an order or a raid, before its NPCs hear of it.
};

}  // namespace belfry::sim
