#include "content/level/link/check_ground.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/spelling.h"
#include "content/level/link/describe.h"
#include "ground/geometry.h"

namespace belfry::content {
namespace {

// The markers that people get to without crossing the ground: homes, and the ends of roads.
std::vector<bool> EntrancesOf(const World& world) {
  std::vector<bool> is_entrance(world.markers.size());
  const auto add = [&](std::optional<MarkerIndex> marker) {
    if (marker) is_entrance[*marker] = true;
  };
  for (const Routine& routine : world.routines) add(routine.home);
  for (const Character& npc : world.npcs) add(npc.home);
  for (const Character& crowd : world.crowds) std::ranges::for_each(crowd.crowd->homes, add);
  for (const Road& road : world.roads) {
    add(road.to);
    if (!road.one_way) add(road.from);
  }
  return is_entrance;
}

struct IslandUse {
  std::vector<MarkerIndex> named;  // The markers that are not generated.
  bool has_entrance = false;
};

// A lone marker is walled in if larger ground is in use. Several may be meant for each other, and
// are checked with the routines that use them.
void RefuseWalledIn(const Level& level, const GroundDraft& ground,
                    const std::vector<IslandUse>& islands, const Draft& draft, const World& world,
                    Report& report) {
  const std::vector<int64_t> areas = IslandAreas(*level.mesh);
  int64_t largest = 0;
  for (size_t i = 0; i < islands.size(); ++i) {
    if (islands[i].has_entrance || !islands[i].named.empty()) largest = std::max(largest, areas[i]);
  }
  const int32_t radius = ground.frame ? ground.markings.agent_radius_mm : 0;
  const std::string gaps =
      radius == 0
          ? ""
          : absl::StrFormat(R"( (a gap must be over %d mm, twice "agent_radius_mm"))", 2 * radius);
  for (size_t i = 0; i < islands.size(); ++i) {
    if (islands[i].has_entrance || islands[i].named.size() != 1 || areas[i] == largest) continue;
    const Marker& marker = world.markers[islands[i].named.front()];
    report.Add(draft.markers[islands[i].named.front()].id.where,
               absl::StrFormat("nobody can reach marker %s, at %s: it is walled in%s, and no road "
                               "or door leads there",
                               base::Quoted(marker.id), DescribePosition(level, marker.at), gaps));
  }
}

bool CrossesSegment(const Point& from, const Point& to, const Corner& a, const Corner& b) {
  const auto are_opposite = [](int64_t one, int64_t other) {
    return (one < 0 && other > 0) || (one > 0 && other < 0);
  };
  return are_opposite(ground::Turn(from, to, a), ground::Turn(from, to, b)) &&
         are_opposite(ground::Turn(a, b, from), ground::Turn(a, b, to));
}

// Where the leg passes through a wall. To touch a wall, or to come within the agent's
// radius of one, does not count.
std::optional<Point> WallAcross(const ground::FlatMap& map, const Point& from, const Point& to) {
  const auto find = [&](const std::vector<std::vector<Corner>>& walls,
                        bool closed) -> std::optional<Point> {
    for (const std::vector<Corner>& wall : walls) {
      for (size_t i = closed ? 0 : 1; i < wall.size(); ++i) {
        const Corner& a = wall[i == 0 ? wall.size() - 1 : i - 1];
        if (!CrossesSegment(from, to, a, wall[i])) continue;
        const auto before = static_cast<double>(ground::Turn(a, wall[i], from));
        const double part = before / (before - static_cast<double>(ground::Turn(a, wall[i], to)));
        return Point{static_cast<int32_t>(from.x + part * (to.x - from.x)),
                     static_cast<int32_t>(from.y + part * (to.y - from.y)), from.z};
      }
    }
    return std::nullopt;
  };
  const std::optional<Point> point = find(map.walls, true);
  return point ? point : find(map.thin_walls, false);
}

std::optional<Point> WallOnRoad(const Marker& from, const std::vector<Point>& points,
                                const Level& level, const ground::FlatMap& map) {
  const auto go_on = [](const ground::Triangle& /*triangle*/, const Point& /*point*/) {
    return true;
  };
  std::optional<ground::Position> walked = ground::Position{from.at, from.triangle};
  Point last = from.at;
  for (const Point& point : points) {
    if (point.z != 0 && point.z != map.z) return std::nullopt;  // It goes over or under.
    if (walked) walked = level.mesh->Trace(*walked, point, go_on);
    if (const auto wall = walked ? std::nullopt : WallAcross(map, last, point)) return wall;
    last = point;
  }
  return std::nullopt;
}

// A road with a `when` or in one direction is left alone: it is a ferry, a ford or a ledge.
void WarnOfRoadThroughWall(const RoadDraft& road, const LevelsDraft& levels, const World& world,
                           Report& report) {
  const auto from = world.FindMarker(road.from.value_or(Name()).text);
  const auto to = world.FindMarker(road.to.value_or(Name()).text);
  if (!from || !to || road.road.door || road.road.one_way || !road.when.empty()) return;
  const Marker& start = world.markers[*from];
  const Marker& end = world.markers[*to];
  if (start.triangle == ground::kNoTriangle || end.triangle == ground::kNoTriangle) return;
  const Level& level = *world.LevelOf(start.at.space);
  const auto triangles = level.mesh->triangles();
  const auto* map =
      std::get_if<ground::FlatMap>(&levels.grounds[&level - world.levels.data()].surface);
  if (map == nullptr || triangles[start.triangle].island != triangles[end.triangle].island) return;
  std::vector<Point> points = road.road.via;
  points.push_back(end.at);
  if (const std::optional<Point> wall = WallOnRoad(start, points, level, *map)) {
    report.Warn(road.where,
                absl::StrFormat("this road goes through a wall near %s; %s and %s are joined by "
                                "the ground, so they need no road",
                                DescribePosition(level, *wall), base::Quoted(start.id),
                                base::Quoted(end.id)),
                kRoadThroughWall);
  }
}

void WarnOfIdleGates(const LevelsDraft& levels, const World& world, Report& report) {
  std::vector<bool> has_ground(world.gates.size());
  for (const Level& level : world.levels) {
    for (const ground::Triangle& triangle : level.mesh->triangles()) {
      for (const auto gate : level.mesh->gate_sets()[triangle.gates]) has_ground[gate] = true;
    }
  }
  for (size_t i = 0; i < levels.gates.size(); ++i) {
    const GateDraft& gate = levels.gates[i];
    if (has_ground[i] && !gate.when.empty()) continue;
    const std::string idle =
        absl::StrCat("covers no walkable ground", gate.height ? " within its heights" : "",
                     ", so it stops nobody");
    report.Warn(gate.id.where,
                absl::StrFormat("the gate %s %s", base::Quoted(gate.id.text),
                                has_ground[i] ? R"(has no "when", so it never closes)" : idle),
                kLevel);
  }
}

// Whether a triangle with the area's cost meets the box around the area.
bool HasGround(const ground::CostRegion& area, const ground::Mesh& mesh) {
  const ground::Box box = ground::BoxAround(area.region.outlines.front());
  return std::ranges::any_of(mesh.triangles(), [&](const ground::Triangle& triangle) {
    if (triangle.cost != area.cost) return false;
    const auto [a, b, c] = triangle.vertices;
    const auto at = mesh.vertices();
    const ground::Box own = ground::BoxOf(at[a], at[b], at[c]);
    const auto [lowest, highest] = std::minmax({at[a].z, at[b].z, at[c].z});
    return own.min_x <= box.max_x && own.max_x >= box.min_x && own.min_y <= box.max_y &&
           own.max_y >= box.min_y && highest >= area.region.low_z && lowest < area.region.high_z;
  });
}

void WarnOfIdleCosts(const LevelDraft& document, const Level& level, Report& report) {
  const auto* rules = std::get_if<MeshRules>(&document.rules);
  if (rules == nullptr) return;
  for (size_t i = 0; i < rules->cost_regions.size(); ++i) {
    if (HasGround(rules->cost_regions[i], *level.mesh)) continue;
    report.Warn(rules->cost_region_locations[i],
                "this cost applies to no walkable ground; check its outline and its heights, and "
                "that no later one covers it",
                kLevel);
  }
}

}  // namespace

void CheckGround(const Draft& draft, const LevelsDraft& levels, const World& world,
                 Report& report) {
  if (world.levels.empty()) return;
  const std::vector<bool> is_entrance = EntrancesOf(world);
  std::vector<std::vector<IslandUse>> by_space(world.spaces.size());
  for (const Level& level : world.levels) by_space[level.space].resize(level.mesh->island_count());
  for (MarkerIndex index = 0; index < world.markers.size(); ++index) {
    const Marker& marker = world.markers[index];
    if (marker.triangle == ground::kNoTriangle) continue;
    const ground::Mesh& mesh = *world.LevelOf(marker.at.space)->mesh;
    IslandUse& island = by_space[marker.at.space][mesh.triangles()[marker.triangle].island];
    if (!marker.generated) island.named.push_back(index);
    if (is_entrance[index]) island.has_entrance = true;
  }
  for (size_t i = 0; i < world.levels.size(); ++i) {
    const Level& level = world.levels[i];
    RefuseWalledIn(level, levels.grounds[i], by_space[level.space], draft, world, report);
    WarnOfIdleCosts(*levels.grounds[i].document, level, report);
  }
  WarnOfIdleGates(levels, world, report);
  for (const RoadDraft& road : draft.roads) WarnOfRoadThroughWall(road, levels, world, report);
}

}  // namespace belfry::content
