#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "belfry/level.h"
#include "belfry/types.h"

namespace belfry {

// A marker's id, or a point.
using RouteEnd = std::variant<std::string, Point>;

struct RouteRequest {
  RouteEnd from;
  RouteEnd to;         // A route to a point off a level's ground ends at the nearest ground.
  std::string npc_id;  // If it is given, the route says how long this NPC would take.
  std::optional<GameTime> time;  // Use the ways that are open then. Unset: now.
  std::vector<Flag> flags;       // As if these were set.
};

// The route that an NPC would take.
struct Route {
  struct Waypoint {
    Point position;
    bool door = false;   // It is reached through a door, in no time.
    std::string marker;  // At an end, or where it passes one by a road or a door. May be empty.
  };

  bool found() const { return !waypoints.empty(); }

  std::vector<Waypoint> waypoints;  // Both ends included. Empty if there is no open way.
  int64_t length_mm = 0;
  std::optional<GameDuration> duration;  // At normal pace, if the request named an NPC.

  // The first 100 closed ways on the route that is best when all are open. They cause a detour, or
  // block the way.
  std::vector<Way> closed;
  GameTime time;  // Whose open ways it uses.
};

}  // namespace belfry
