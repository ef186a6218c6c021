#pragma once

#include <limits>

#include "base/point.h"
#include "base/time.h"
#include "content/model/world.h"

namespace belfry::nav {

using base::GameDuration;
using base::Point;
using base::SpaceIndex;
using content::Facing;
using content::MarkerIndex;
using content::World;

inline constexpr MarkerIndex kNoMarker = std::numeric_limits<MarkerIndex>::max();

// Where to stand at a marker.
struct Spot {
  MarkerIndex marker = 0;
  Point point;

  bool operator==(const Spot&) const = default;
};

// Where a route begins. `marker` is set if the point is between that marker and its spots. Off a
// level an NPC then walks straight to the marker, and otherwise takes the nearest road.
struct Origin {
  Point point;
  MarkerIndex marker = kNoMarker;

  bool operator==(const Origin&) const = default;
};

constexpr Origin OriginFrom(const Spot& spot) { return {spot.point, spot.marker}; }

}  // namespace belfry::nav
