#include "content/level/link/place_markers.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/distance.h"
#include "base/spelling.h"
#include "content/level/link/describe.h"
#include "content/level/link/islands.h"
#include "content/level/link/seat_ground.h"

namespace belfry::content {
namespace {

using ground::Position;
using ground::Triangle;

constexpr int32_t kAloftMm = 500;

int32_t HeightBetween(const Point& point, const Position& at) {
  return std::abs(at.point.z - point.z);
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
        is_used_(mesh_.island_count()),
        sealed_(ground, mesh_),
        hints_(level) {}

  void Run(std::vector<MarkerIndex> markers, const std::vector<bool>& has_road) && {
    const auto rank = [&](MarkerIndex marker) {
      return PlacementRank(draft_.markers[marker].origin);
    };
    FindRoomsInSolids(markers, has_road);
    std::vector<MarkerIndex> off;
    std::ranges::stable_sort(markers, {}, rank);
    for (const MarkerIndex marker : markers) {
      if (has_road[marker] && IsAloft(world_.markers[marker].at)) continue;
      // A warp that starts in a sealed pocket is meant to be used from the ground beside it.
      const Point point = OnFloor(world_.markers[marker].at);
      const std::optional<Position> at = GroundAboveOrBelow(point);
      if (at && (ground_.frame || HeightBetween(point, *at) <= level_mm()) &&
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

  // On a mesh, ground is level with a point that is within this height of it.
  int32_t level_mm() const { return std::get<MeshRules>(ground_.document->rules).baking.step / 2; }

  // The inside of a solid is meant as a room if a road leads to other markers in it, or if one is
  // too far in to be moved out.
  void FindRoomsInSolids(const std::vector<MarkerIndex>& markers,
                         const std::vector<bool>& has_road) {
    if (ground_.baked_from.empty()) return;
    const auto is_outside = [&](const Triangle& one) { return !sealed_.Contains(one.island); };
    std::map<uint32_t, bool> first_has_road;  // By island.
    for (const MarkerIndex marker : markers) {
      const Point& point = world_.markers[marker].at;
      const std::optional<Position> at = mesh_.Locate(point);
      if (!at || !sealed_.Contains(IslandOf(*at))) continue;
      const auto first = first_has_road.try_emplace(IslandOf(*at), has_road[marker]).first;
      if (first->second != has_road[marker] || !mesh_.Nearest(point, ground_.snap_mm, is_outside)) {
        sealed_.Exclude(IslandOf(*at));
      }
    }
  }

  std::optional<Position> GroundAboveOrBelow(const Point& point) {
    const std::optional<Position> at = mesh_.Locate(point);
    return at && sealed_.Contains(IslandOf(*at)) ? std::nullopt : at;
  }

  // The floor beside a point that is under a table or a platform whose top is `top`. Unset if there
  // is none, as for a point on a hill that was given no height.
  std::optional<Position> FloorBeside(const Point& point, const Position& top) {
    const uint32_t island = IslandOf(top);
    const int32_t gap = top.point.z - point.z;
    if (gap <= 0) return std::nullopt;
    const auto is_floor = [&](const Triangle& one) {
      if (one.island == island) return false;
      if (is_used_[one.island]) return true;
      return !is_used_[island] && areas_[one.island] > areas_[island] &&
             !sealed_.Contains(one.island);
    };
    std::optional<Position> at = mesh_.Nearest(point, ground_.snap_mm, is_floor);
    if (at && 2 * HeightBetween(point, *at) < gap) return at;
    // A platform may be joined to its floor. The limits tell it from a steep hill.
    if (gap < 3 * level_mm()) return std::nullopt;
    at = mesh_.Nearest(point, gap, [&](const Triangle& one) { return one.island == island; });
    return at && HeightBetween(point, *at) <= level_mm() ? at : std::nullopt;
  }

  // The ground that the point stands on but for the agent's radius. Else the nearest that has
  // markers, else that is more than a pocket, else any.
  std::optional<Position> NearestGround(const Point& point, MarkerOrigin origin) {
    const auto is_any = [](const Triangle& /*one*/) { return true; };
    if (ground_.frame && ground_.markings.agent_radius_mm > 0 &&
        origin != MarkerOrigin::kWarpStart) {
      if (auto at = mesh_.Nearest(point, ground_.markings.agent_radius_mm - 1, is_any)) return at;
    }
    const int64_t reach = ground_.snap_mm;
    const auto is_used = [&](const Triangle& one) { return bool{is_used_[one.island]}; };
    const auto is_roomy = [&](const Triangle& one) {
      return areas_[one.island] >= reach * reach / 2 && !sealed_.Contains(one.island);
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
    const std::optional<Position> top = ground_.frame ? std::nullopt : GroundAboveOrBelow(point);
    const std::optional<Position> at =
        top ? FloorBeside(point, *top) : NearestGround(point, written.origin);
    if (at) {
      if (!is_door) WarnOfMove(written.id.where, name, point, at->point);
      Put(index, *at);
    } else if (top) {
      Put(index, *top);
    } else if (!has_road) {
      report_.Add(written.id.where, DescribeOffGround(name, point) +
                                        ", and no road or door leads to it" + hints_.For(point));
    } else if (is_door) {
      report_.Warn(written.id.where,
                   DescribeOffGround("an end of this door", point) +
                       ", so nobody can walk to it or from it" + hints_.For(point),
                   kOffGround);
    }
  }

  void Put(MarkerIndex index, const Position& at) {
    Marker& marker = world_.markers[index];
    const MarkerDraft& written = draft_.markers[index];
    for (size_t i = 0; i < marker.seats.size(); ++i) {
      Point& seat = marker.seats[i].at;
      seat = seat == marker.at ? at.point : PlaceSeat(seat, marker, at, written.seats[i].where);
    }
    marker.at = at.point;
    marker.triangle = at.triangle;
    if (written.origin != MarkerOrigin::kWarpStart) is_used_[IslandOf(at)] = true;
  }

  Point PlaceSeat(const Point& written, const Marker& marker, const Position& home,
                  Location where) {
    const Point point = OnFloor(written);
    if (const auto at = mesh_.Locate(point); at && IslandOf(*at) == IslandOf(home))
      return at->point;
    const std::string name = "a seat of " + base::Quoted(marker.id);
    const std::optional<Position> at = GroundForSeat(ground_, mesh_, home, point);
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
    report_.Warn(where,
                 absl::StrFormat("%s, at %s, is off the walkable ground, and is moved %d mm to "
                                 "(%d, %d, %d)",
                                 name, DescribePosition(level_, from), base::Distance(from, to),
                                 to.x, to.y, to.z),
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
  SealedIslands sealed_;
  FarPointHints hints_;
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
    Level& level = world.levels[i];
    const GroundDraft& ground = levels.grounds[i];
    MarkerPlacer(draft, ground, level, world, report).Run(by_space[level.space], has_road);
    if (!ground.frame) DropUnusedIslands(by_space[level.space], ground, level, world);
  }
}

}  // namespace belfry::content
