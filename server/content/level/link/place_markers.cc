#include "content/level/link/place_markers.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "base/spelling.h"
#include "content/level/link/describe.h"

namespace belfry::content {
namespace {

using ground::Position;
using ground::Triangle;

constexpr int32_t kAloftMm = 500;

int64_t MovedMm(const Point& from, const Point& to) {
  return std::llround(std::hypot(1.0 * from.x - to.x, 1.0 * from.y - to.y, 1.0 * from.z - to.z));
}

// Markers that say more about where people are go first, and guide the rest.
int PlacementRank(MarkerOrigin origin) {
  if (origin == MarkerOrigin::kDoorEnd || origin == MarkerOrigin::kDoorObject) return 0;
  return origin == MarkerOrigin::kWarpStart ? 2 : 1;
}

// Places the markers of one level.
class MarkerPlacer {
 public:
  MarkerPlacer(const Draft& draft, const GroundDraft& ground, const Level& level, World& world,
               Report& report)
      : draft_(draft),
        ground_(ground),
        level_(level),
        mesh_(*level.mesh),
        world_(world),
        report_(report),
        areas_(IslandAreas(mesh_)),
        is_used_(mesh_.island_count()) {}

  void Run(std::vector<MarkerIndex> markers, const std::vector<bool>& has_road) && {
    const auto rank = [&](MarkerIndex marker) {
      return PlacementRank(draft_.markers[marker].origin);
    };
    std::vector<MarkerIndex> off;
    std::ranges::stable_sort(markers, {}, rank);
    for (const MarkerIndex marker : markers) {
      if (has_road[marker] && IsAloft(world_.markers[marker].at)) continue;
      // A warp that starts in a sealed pocket is meant to be used from the ground beside it.
      const std::optional<Position> at = mesh_.Locate(OnFloor(world_.markers[marker].at));
      if (at &&
          (draft_.markers[marker].origin != MarkerOrigin::kWarpStart || is_used_[IslandOf(*at)])) {
        Put(marker, *at);
      } else {
        off.push_back(marker);
      }
    }
    for (const MarkerIndex marker : off) Snap(marker, has_road[marker]);
  }

 private:
  uint32_t IslandOf(const Position& at) const { return mesh_.triangles()[at.triangle].island; }

  // On a tile map, a point that is given no height is at that of the ground.
  Point OnFloor(Point point) const {
    if (ground_.frame && point.z == 0) point.z = ground_.frame->origin.z;
    return point;
  }

  // Above or below a tile map on purpose, as the top of a ladder is.
  bool IsAloft(const Point& point) const {
    return ground_.frame && std::abs(OnFloor(point).z - ground_.frame->origin.z) > kAloftMm;
  }

  // The ground that the point stands on but for the agent's radius. Else the nearest that has
  // markers, else that is more than a pocket, else any.
  std::optional<Position> NearestGround(const Point& point, MarkerOrigin origin) const {
    const auto is_any = [](const Triangle& /*one*/) { return true; };
    if (ground_.frame && ground_.markings.agent_radius_mm > 0 &&
        origin != MarkerOrigin::kWarpStart) {
      if (auto at = mesh_.Nearest(point, ground_.markings.agent_radius_mm - 1, is_any)) return at;
    }
    const int64_t reach = ground_.snap_mm;
    const auto is_used = [&](const Triangle& one) { return bool{is_used_[one.island]}; };
    const auto is_roomy = [&](const Triangle& one) {
      return areas_[one.island] >= reach * reach / 2;
    };
    if (auto at = mesh_.Nearest(point, reach, is_used)) return at;
    if (auto at = mesh_.Nearest(point, reach, is_roomy)) return at;
    return mesh_.Nearest(point, reach, is_any);
  }

  void Snap(MarkerIndex index, bool has_road) {
    const MarkerDraft& written = draft_.markers[index];
    const Point point = OnFloor(world_.markers[index].at);
    const bool is_door = written.is_generated() || written.origin == MarkerOrigin::kDoorObject;
    const std::string name = "marker " + base::Quoted(written.id.text);
    if (const std::optional<Position> at = NearestGround(point, written.origin)) {
      if (!is_door) WarnOfMove(written.id.where, name, point, at->point);
      Put(index, *at);
    } else if (!has_road) {
      report_.Add(written.id.where,
                  DescribeOffGround(name, point) + ", and no road or door leads to it");
    } else if (is_door) {
      report_.Warn(
          written.id.where,
          DescribeOffGround("an end of this door", point) + ", so nobody can walk to it or from it",
          kOffGround);
    }
  }

  void Put(MarkerIndex index, const Position& at) {
    Marker& marker = world_.markers[index];
    const MarkerDraft& written = draft_.markers[index];
    for (size_t i = 0; i < marker.seats.size(); ++i) {
      Point& seat = marker.seats[i].at;
      seat = seat == marker.at ? at.point
                               : PlaceSeat(seat, marker, IslandOf(at), written.seats[i].where);
    }
    marker.at = at.point;
    marker.triangle = at.triangle;
    if (written.origin != MarkerOrigin::kWarpStart) is_used_[IslandOf(at)] = true;
  }

  Point PlaceSeat(const Point& written, const Marker& marker, uint32_t island, Location where) {
    const Point point = OnFloor(written);
    if (const auto at = mesh_.Locate(point); at && IslandOf(*at) == island) return at->point;
    const std::string name = "a seat of " + base::Quoted(marker.id);
    const std::optional<Position> at = mesh_.Nearest(
        point, ground_.snap_mm, [&](const Triangle& one) { return one.island == island; });
    if (!at) {
      report_.Add(where, absl::StrFormat("%s, at %s, is more than %d mm from any ground that can "
                                         "be reached from its marker",
                                         name, DescribePosition(level_, point), ground_.snap_mm));
      return point;
    }
    WarnOfMove(where, name, point, at->point);
    return at->point;
  }

  std::string DescribeOffGround(const std::string& name, const Point& point) const {
    return absl::StrFormat("%s, at %s, is more than %d mm from walkable ground", name,
                           DescribePosition(level_, point), ground_.snap_mm);
  }

  void WarnOfMove(Location where, const std::string& name, const Point& from, const Point& to) {
    report_.Warn(
        where,
        absl::StrFormat("%s, at %s, is off the walkable ground, and is moved %d mm to "
                        "(%d, %d, %d)",
                        name, DescribePosition(level_, from), MovedMm(from, to), to.x, to.y, to.z),
        kOffGround);
  }

  const Draft& draft_;
  const GroundDraft& ground_;
  const Level& level_;
  const ground::Mesh& mesh_;
  World& world_;
  Report& report_;
  std::vector<int64_t> areas_;  // By island, as is the next.
  std::vector<bool> is_used_;   // It has a marker that is more than the start of a warp.
};

}  // namespace

void PlaceMarkers(const Draft& draft, const LevelsDraft& levels, World& world, Report& report) {
  if (world.levels.empty()) return;
  std::vector<bool> has_road(world.markers.size());
  for (const Road& road : world.roads) has_road[road.from] = has_road[road.to] = true;
  std::vector<std::vector<MarkerIndex>> by_space(world.spaces.size());
  for (MarkerIndex marker = 0; marker < world.markers.size(); ++marker) {
    by_space[world.markers[marker].at.space].push_back(marker);
  }
  for (size_t i = 0; i < world.levels.size(); ++i) {
    const Level& level = world.levels[i];
    MarkerPlacer(draft, levels.grounds[i], level, world, report)
        .Run(std::move(by_space[level.space]), has_road);
  }
}

}  // namespace belfry::content
