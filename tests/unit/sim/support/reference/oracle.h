#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "unit/sim/support/reference/basics.h"

namespace belfry::reference {

// One of a wanderer's points.
struct WanderPoint {
  Point point;
  int64_t start = 0;
  int64_t set_off = 0;         // kNever for the last.
  std::optional<Point> from;   // The point before. Unset for the first.
  int64_t longest_hop_mm = 0;  // A longer walk to it is no hop.
};

// One NPC's wandering during one entry.
struct Wandering {
  size_t npc = 0;
  const content::Plan* plan = nullptr;
  const content::Place* place = nullptr;
  int64_t start = 0;
  int64_t leave = 0;

  bool operator==(const Wandering&) const = default;
};

// An NPC as the simulation has it at the end of the present millisecond.
struct Sighting {
  State state = State::kAtPlace;
  const content::Act* act = nullptr;
  int64_t until = kNever;
  Spot place;
  Point position;
  int facing = 0;
  std::optional<Spot> to;
  int64_t walk_left = 0;  // At normal speed, from where its walk began.
  bool just_set_off = false;
  bool on_time = false;       // It has no cause to hurry on its walk.
  bool in_formation = false;  // Its walk goes with its leader's.
};

// What the specification leaves open. The model takes it from the simulation, and checks its
// bounds.
class Oracle {
 public:
  virtual ~Oracle() = default;

  virtual Point OwnSpot(size_t npc, MarkerIndex marker, const content::Place& place) const = 0;
  virtual WanderPoint PointAt(const Wandering& wandering, int64_t time, bool due) const = 0;
  virtual Sighting See(size_t npc) const = 0;
};

}  // namespace belfry::reference
