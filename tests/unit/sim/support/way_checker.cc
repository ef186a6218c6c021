#include "unit/sim/support/way_checker.h"

#include <algorithm>
#include <numbers>

#include "unit/sim/support/walk_geometry.h"
#include "unit/sim/support/world_generator.h"

namespace belfry::sim {
namespace {

constexpr double kRoundingMm = 4;

}  // namespace

WayChecker::WayChecker(const Simulation& simulation, const RandomLevel* level)
    : world_(simulation.world()), level_(level) {
  const content::Date today = world_.calendar.DateOf(simulation.now());
  for (const content::Closable& way : world_.closables) {
    closed_.push_back(!simulation.context().Holds(way.when, today));
  }
  for (size_t gate = 0; gate < world_.gates.size(); ++gate) {
    if (closed_[gate]) closed_gates_.push_back(level->gates().at(gate));
  }
}

std::string WayChecker::CheckLeg(const Point& here, const Waypoint& from,
                                 const Waypoint& to) const {
  if (from.point.space != to.point.space) {
    const bool by_doors = AreJoinedByDoors(world_, from.point, to.point,
                                           [&](const content::Road& door) { return IsOpen(door); });
    return from.time == to.time && by_doors ? "" : "walks between spaces";
  }
  if (IsOnTheLevel(from.point)) return CheckLegOnLevel(here, from.point, to.point);
  const auto may_use = [&](const content::Road& road) {
    return IsOpen(road) || IsAlong(world_, road, here, here);
  };
  return IsOnTheRoads(world_, from.point, to.point, WorldGenerator::kYardMm, may_use)
             ? ""
             : "leaves the open roads";
}

// A point beside a gate is within the agent's radius of it, and so in it.
std::string WayChecker::CheckStranding(const Point& here, const Point& goal) const {
  if (std::ranges::count(closed_, true) == 0 && !IsOnTheLevel(here)) return "waits for nothing";
  if (IsOnTheLevel(here) && level_->MeetsWall(here, here, -kRoundingMm)) return "waits in a wall";
  if (!IsOnTheLevel(here) || !IsOnTheLevel(goal)) return "";
  const bool is_in_gate = std::ranges::any_of(closed_gates_, [&](const RandomLevel::Tiles& gate) {
    return gate.Meets(goal, goal, level_->radius_mm() + kRoundingMm);
  });
  if (is_in_gate || level_->MeetsWall(here, here, 0)) return "";
  return level_->Joins(here, goal, closed_gates_) ? "waits though it has a way" : "";
}

bool WayChecker::IsInAWall(const Point& point) const {
  return level_->MeetsWall(point, point, level_->radius_mm() / std::numbers::sqrt2 - kRoundingMm);
}

bool WayChecker::IsOffTheGround(const Point& point) const {
  return level_->MeetsWall(point, point, level_->radius_mm() + kRoundingMm);
}

// A wall's corner may be rounded off when it is grown.
std::string WayChecker::CheckLegOnLevel(const Point& here, const Point& from,
                                        const Point& to) const {
  const double margin = level_->radius_mm() / std::numbers::sqrt2 - kRoundingMm;
  if (level_->MeetsWall(from, to, margin)) return "touches a wall";
  const auto is_entered = [&](const RandomLevel::Tiles& gate) {
    const bool is_in_it =
        IsOnTheLevel(here) && gate.Meets(here, here, level_->radius_mm() + kRoundingMm);
    return !is_in_it && gate.Meets(from, to, margin);
  };
  return std::ranges::any_of(closed_gates_, is_entered) ? "enters a closed gate" : "";
}

bool WayChecker::IsOpen(const content::Road& road) const {
  return road.closable == content::kNeverCloses || !closed_[road.closable];
}

}  // namespace belfry::sim
