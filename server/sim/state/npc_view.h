#pragma once

#include <memory>

#include "sim/schedule/schedule_context.h"
#include "sim/state/walk.h"
#include "sim/state/walk_overrides.h"

namespace belfry::sim {

// A read-only view of one NPC at the current time, which computes its position and walk.
struct NpcView {
  const ScheduleContext& context;
  const WalkOverrides& overrides;
  NpcIndex index;
  const Npc& npc;
  GameTime now;

  const Person& person() const { return context.roster()[index]; }
  Origin origin() const { return overrides.OriginOf(index, npc); }

  // The route between its origin and its goal. Null for a straight line. The NPC holds it from
  // then on.
  std::shared_ptr<const Route> route() const;

  Walk walk() const { return {npc, origin(), route()}; }  // It must be moving.
  Point position() const;

  // Its position, as the beginning of another route.
  Origin PresentOrigin() const;

  // When it first crosses a door at or after `time`, if it does. It must be moving.
  GameTime DoorFrom(GameTime time) const { return npc.has_doors ? FirstDoorFrom(time) : kNever; }

  // A bounding box of its positions until its next transition.
  Box Bounds() const;

 private:
  GameTime FirstDoorFrom(GameTime time) const;
};

}  // namespace belfry::sim
