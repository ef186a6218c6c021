#pragma once

#include <span>
#include <string>
#include <vector>

#include "unit/sim/support/observation.h"
#include "unit/sim/support/random_level.h"

namespace belfry::sim {

// Checks walks against a world's walls, roads and closed ways at one moment, sharing no code with
// the router. Each check returns what is wrong, or nothing.
class WayChecker {
 public:
  // `level` is that of the unnamed space, if it has one.
  WayChecker(const Simulation& simulation, const RandomLevel* level);

  // By index in World::closables.
  const std::vector<bool>& closed() const { return closed_; }

  // For a leg that an NPC at `here` has yet to finish.
  std::string CheckLeg(const Point& here, const Waypoint& from, const Waypoint& to) const;

  // For an NPC that says that it has no way to `goal`.
  std::string CheckStranding(const Point& here, const Point& goal) const;

  // Whether a point is in a wall or may be nearer to one than the agent's radius.
  bool IsInAWall(const Point& point) const;  // Or surely nearer to one than an NPC can be.
  bool IsOffTheGround(const Point& point) const;
  bool IsOnTheLevel(const Point& point) const { return level_ != nullptr && point.space == 0; }

 private:
  std::string CheckLegOnLevel(const Point& here, const Point& from, const Point& to) const;
  bool IsOpen(const content::Road& road) const;

  const World& world_;
  const RandomLevel* level_;
  std::vector<bool> closed_;
  std::vector<RandomLevel::Tiles> closed_gates_;
};

}  // namespace belfry::sim
