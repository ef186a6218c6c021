#pragma once

#include <chrono>

#include "content/time.h"
#include "content/world.h"

namespace belfry::sim {

using content::Facing;
using content::GameDuration;
using content::GameTime;
using content::MarkerIndex;
using content::NpcIndex;
using content::Plan;
using content::Point;
using content::SpaceIndex;
using content::TalkPolicy;
using content::World;

// Monotonic real time. The simulation is told what it is, and never reads it.
using RealTime = std::chrono::steady_clock::time_point;
using RealDuration = std::chrono::steady_clock::duration;

// Where to stand at a marker.
struct Spot {
  MarkerIndex marker = 0;
  Point point;

  bool operator==(const Spot&) const = default;
};

}  // namespace belfry::sim
