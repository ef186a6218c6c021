#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "content/model/draw.h"
#include "sim/spots/straight_line.h"

namespace belfry::sim {

// Where a wanderer may go: within its place's radius, on the ground, and in the room of the place's
// middle, or outdoors if that is. The world must outlive it.
class WanderArea {
 public:
  WanderArea(const World& world, const content::Marker& marker, const content::Place& place);

  const Footing& middle() const { return middle_; }

  // No point that is in sight of the middle is further from it.
  int64_t reach() const { return reach_; }

  // A point to which a straight walk leads from the middle.
  Footing PointInSight(content::Draw draw) const;

  // A point that is likely to be in the area.
  Point Candidate(content::Draw draw) const;

  // Where a straight walk to the x and y of `to` ends, if all of it is in the area.
  std::optional<Footing> Hop(const Footing& from, const Point& to) const {
    return IsOnGround(from) || outlines_ ? HopAmongObstacles(from, to) : Footing{to};
  }

 private:
  std::optional<Footing> HopAmongObstacles(const Footing& from, const Point& to) const;
  void Measure();
  void MeasureToward(const Point& target);

  const World* world_;
  Footing middle_;
  const content::Room* room_;
  std::shared_ptr<const std::vector<const content::Room*>> outlines_;  // Those that no hop crosses.
  int64_t radius_;
  int64_t reach_;
  Box box_;  // Around what is in sight of the middle.
};

// A cache of one world's areas, since measuring one takes hundreds of walks.
class WanderAreas {
 public:
  WanderArea At(const World& world, MarkerIndex marker, const content::Place& place);

 private:
  using Key = std::tuple<MarkerIndex, int32_t, int32_t, int32_t, int32_t>;

  absl::flat_hash_map<Key, WanderArea> areas_;
};

}  // namespace belfry::sim
