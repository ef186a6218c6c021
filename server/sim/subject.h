#pragma once

#include <memory>

#include "sim/detours.h"
#include "sim/setting.h"
#include "sim/walk.h"

namespace belfry::sim {

// One NPC at the present moment, with all that it takes to say where it is.
struct Subject {
  const Setting& setting;
  const Detours& detours;
  NpcIndex index;
  const Npc& npc;
  GameTime now;

  const Person& person() const { return setting.roster()[index]; }
  Footing footing() const { return detours.FootingOf(index, npc); }

  // What its walk passes between its footing and its goal. Null for a straight line.
  std::shared_ptr<const Route> route() const;

  Walk walk() const { return {npc, footing(), route()}; }  // It must be moving.
  Point position() const;

  // When it first crosses a door at or after `time`, if it does. It must be moving.
  GameTime DoorFrom(GameTime time) const {
    return npc.course >= Course::kShortestWithDoors ? walk().DoorFrom(time) : kNever;
  }

  // Ground that it stays on until its next transition.
  Box Reach() const;
};

}  // namespace belfry::sim
