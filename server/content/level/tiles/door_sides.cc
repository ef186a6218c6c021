#include "content/level/tiles/door_sides.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "content/level/link/describe.h"

namespace belfry::content {
namespace {

// Ground beside a wall.
struct WallSide {
  Point point;
  uint32_t island = 0;
};

const char* DirectionOnMap(const Point& from, const Point& to) {
  if (std::abs(to.x - from.x) > std::abs(to.y - from.y)) {
    return to.x > from.x ? "to its right" : "to its left";
  }
  return to.y > from.y ? "above it" : "below it";
}

// Those that pass, or all if none does.
std::vector<WallSide> PreferSides(const std::vector<WallSide>& sides, auto passes) {
  std::vector<WallSide> kept = sides;
  std::erase_if(kept, [&](const WallSide& side) { return !passes(side); });
  return kept.empty() ? sides : kept;
}

// Works on one level.
class DoorSideChooser {
 public:
  DoorSideChooser(const Draft& draft, const GroundDraft& ground, int32_t tile_mm,
                  const Level& level, World& world, Report& report)
      : draft_(draft),
        ground_(ground),
        tile_mm_(tile_mm),
        level_(level),
        mesh_(*level.mesh),
        world_(world),
        report_(report) {}

  // `partners` has the other ends of the doors at each marker.
  void Run(const std::vector<MarkerIndex>& markers,
           const std::multimap<MarkerIndex, MarkerIndex>& partners) && {
    std::vector<MarkerIndex> in_walls;
    for (const MarkerIndex marker : markers) {
      const MarkerDraft& written = draft_.markers[marker];
      const int64_t reach = std::max(ground_.markings.agent_radius_mm - 1, 0);
      if (const std::optional<WallSide> under = GroundNear(PointOf(marker), reach)) {
        islands_[marker] = under->island;
        if (written.origin != MarkerOrigin::kWarpStart) used_.insert(under->island);
      } else if (partners.contains(marker) &&
                 (written.is_generated() || written.origin == MarkerOrigin::kDoorObject)) {
        in_walls.push_back(marker);
      }
    }
    if (!in_walls.empty()) areas_ = IslandAreas(mesh_);
    for (const MarkerIndex marker : in_walls) {
      std::set<uint32_t> led_to;
      for (auto [other, last] = partners.equal_range(marker); other != last; ++other) {
        if (islands_.contains(other->second)) led_to.insert(islands_[other->second]);
      }
      Choose(marker, led_to);
    }
  }

 private:
  Point PointOf(MarkerIndex marker) const {
    Point point = world_.markers[marker].at;
    point.z = ground_.document->origin.z;
    return point;
  }

  std::optional<WallSide> GroundNear(const Point& point, int64_t reach_mm) const {
    const auto at =
        mesh_.Nearest(point, reach_mm, [](const ground::Triangle& /*one*/) { return true; });
    if (!at) return std::nullopt;
    return WallSide{at->point, mesh_.triangles()[at->triangle].island};
  }

  // The ground in the direction (x, y) from the point, which is at most that far off.
  std::optional<WallSide> SideTowards(const Point& point, double x, double y) const {
    Point probe = point;
    probe.x += static_cast<int32_t>(std::lround(x));
    probe.y += static_cast<int32_t>(std::lround(y));
    const std::optional<WallSide> side = GroundNear(probe, ground::kToleranceMm);
    if (!side) return std::nullopt;
    const auto at =
        mesh_.Nearest(point, ground_.snap_mm + tile_mm_,
                      [&](const ground::Triangle& one) { return one.island == side->island; });
    return at ? WallSide{at->point, side->island} : side;
  }

  // The nearest ground, and any other that is about as near and has a wall between.
  std::vector<WallSide> SidesOf(const Point& point) const {
    const std::optional<WallSide> nearest = GroundNear(point, ground_.snap_mm);
    if (!nearest) return {};
    const double x = nearest->point.x - point.x;
    const double y = nearest->point.y - point.y;
    const double scale = 1 + tile_mm_ / 4.0 / std::max(1.0, std::sqrt(x * x + y * y));
    std::vector<WallSide> sides = {*nearest};
    bool has_way_round = false;  // As at a pillar, or at the end of a wall.
    for (const double turn : {scale, -scale}) {
      const std::optional<WallSide> side = SideTowards(point, -y * turn, x * turn);
      if (!side) continue;
      has_way_round = has_way_round || side->island == nearest->island;
      if (std::ranges::count(sides, side->island, &WallSide::island) == 0) sides.push_back(*side);
    }
    const std::optional<WallSide> opposite = SideTowards(point, -x * scale, -y * scale);
    if (opposite && (std::ranges::count(sides, opposite->island, &WallSide::island) == 0 ||
                     (opposite->island == nearest->island && !has_way_round))) {
      sides.push_back(*opposite);
    }
    return sides;
  }

  // A door is no use on the ground that it leads to, or on ground where nobody is.
  void Choose(MarkerIndex marker, const std::set<uint32_t>& led_to) {
    const Point point = PointOf(marker);
    const auto is_used = [&](const WallSide& side) { return used_.contains(side.island); };
    const std::vector<WallSide> sides = PreferSides(SidesOf(point), [&](const WallSide& side) {
      return is_used(side) || areas_[side.island] >= ground_.snap_mm * ground_.snap_mm / 2;
    });
    if (sides.size() < 2) return;
    const std::vector<WallSide> apart =
        PreferSides(sides, [&](const WallSide& side) { return !led_to.contains(side.island); });
    const std::vector<WallSide> best = PreferSides(apart, is_used);
    const Point& chosen = best.front().point;
    world_.markers[marker].at.x = chosen.x;
    world_.markers[marker].at.y = chosen.y;
    if (best.size() == 1 && (is_used(best.front()) || std::ranges::none_of(sides, is_used))) return;
    report_.Warn(
        draft_.markers[marker].id.where,
        absl::StrFormat("an end of this door, at %s, is in a wall with ground on both "
                        "sides, and is put on the ground %s; move it onto the side that "
                        "is meant, or make a gap with a gate if people are to pass through",
                        DescribePosition(level_, point), DirectionOnMap(point, chosen)),
        kOffGround);
  }

  const Draft& draft_;
  const GroundDraft& ground_;
  int32_t tile_mm_;
  const Level& level_;
  const ground::Mesh& mesh_;
  World& world_;
  Report& report_;
  std::map<MarkerIndex, uint32_t> islands_;  // Of the markers that are on the ground as written.
  std::set<uint32_t> used_;                  // Those islands, but for the starts of warps.
  std::vector<int64_t> areas_;               // By island.
};

}  // namespace

void ChooseDoorSides(const Draft& draft, const LevelsDraft& levels, World& world, Report& report) {
  std::multimap<MarkerIndex, MarkerIndex> partners;
  for (const Road& road : world.roads) {
    if (road.door) partners.insert({{road.from, road.to}, {road.to, road.from}});
  }
  if (partners.empty() || world.levels.empty()) return;
  std::vector<std::vector<MarkerIndex>> by_space(world.spaces.size());
  for (MarkerIndex marker = 0; marker < world.markers.size(); ++marker) {
    by_space[world.markers[marker].at.space].push_back(marker);
  }
  for (size_t i = 0; i < world.levels.size(); ++i) {
    const GroundDraft& ground = levels.grounds[i];
    if (!ground.frame) continue;
    DoorSideChooser(draft, ground, ground.frame->tile_mm, world.levels[i], world, report)
        .Run(by_space[world.levels[i].space], partners);
  }
}

}  // namespace belfry::content
