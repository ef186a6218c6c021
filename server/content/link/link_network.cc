#include "content/link/link_network.h"

#include <absl/strings/str_format.h>

#include <utility>

#include "base/distance.h"
#include "base/spelling.h"
#include "pathfinding/network.h"

namespace belfry::content {
namespace {

int64_t LengthOfRoad(const Road& road, const World& world) {
  if (road.door) return 0;
  int64_t length = 0;
  Point last = world.markers[road.from].at;
  for (const Point& next : road.via) length += base::Distance(std::exchange(last, next), next);
  return length + base::Distance(last, world.markers[road.to].at);
}

pathfinding::Layout LayoutOf(const World& world) {
  pathfinding::Layout layout;
  layout.markers.reserve(world.markers.size());
  for (const Marker& marker : world.markers) layout.markers.push_back({marker.at, marker.triangle});
  layout.roads.reserve(world.roads.size());
  for (const Road& road : world.roads) {
    layout.roads.push_back({road.from, road.to, LengthOfRoad(road, world), road.one_way});
    if (road.closable != kNeverCloses) layout.roads.back().way = road.closable;
  }
  layout.meshes.resize(world.spaces.size());
  for (const Level& level : world.levels) layout.meshes[level.space] = level.mesh;
  return layout;
}

}  // namespace

void LinkNetwork(World& world, Report& report) {
  auto network = pathfinding::Network::Build(LayoutOf(world));
  const auto* too_open = std::get_if<pathfinding::Network::TooOpen>(&network);
  if (too_open == nullptr) {
    world.network = std::get<0>(std::move(network));
    return;
  }
  const Level& level = *world.LevelOf(too_open->space);
  report.Add(
      {report.files()[level.source.file], level.source.line, level.source.column,
       absl::StrFormat("in level %s over %d million pairs of corners are in view of each other, "
                       "which is the limit; split it into spaces, or leave out small obstacles",
                       base::Quoted(level.id), pathfinding::kMaxSightLines / 1'000'000)});
}

}  // namespace belfry::content
