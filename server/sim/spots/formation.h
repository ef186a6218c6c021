#pragma once

#include <memory>
#include <span>

#include "sim/types.h"

// Where a follower stands beside its leader, and which way it walks with it.
namespace belfry::sim {

// One follower's offset, with x ahead of its leader and y to the left: the place's, plus a scatter
// within the place's radius.
content::Offset FollowerOffset(uint32_t npc_seed, const content::Place& place);

// How far from its leader a follower can be and still be with it.
int64_t CompanyDistance(const content::Offset& offset);

// The point at that offset from a leader that stands. Where a wall or one of `seats` is in the way,
// or the point is in another room, it is closer in or on another side.
Point PointBeside(const World& world, const Point& leader, Facing facing,
                  const content::Offset& offset, std::span<const content::Seat> seats);

struct TimedPoint {
  Point point;
  bool door = false;  // Reached through a door, instantly.
  GameTime time;
};

struct Escort {
  Point from;                          // Where the follower is.
  const Route* to_leader = nullptr;    // From there. Null for a straight line.
  std::span<const TimedPoint> leader;  // Where it is, and the rest of its walk.
  content::Offset offset;
  Point to;              // Beside the end of that walk.
  double own_speed = 0;  // The follower's, in millimetres a millisecond.
};

// The follower keeps to its leader's route, x ahead along it and y to the left of it. Where that is
// not ground it closes in, in single file. To get into its place it goes up to twice as fast as the
// leader, and round it.
//
// The route includes both ends. Its legs differ in speed, so `along` is in milliseconds. It ends no
// sooner than the leader's.
std::shared_ptr<const Route> RouteInFormation(const World& world, const Escort& escort);

}  // namespace belfry::sim
