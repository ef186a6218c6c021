#include "content/link/checks/regions.h"

#include <absl/strings/str_format.h>

#include <map>
#include <utility>

#include "base/spelling.h"
#include "content/level/link/describe.h"
#include "content/link/names.h"
#include "pathfinding/reachability.h"

namespace belfry::content {
namespace {

using pathfinding::StronglyConnectedComponents;
using Arcs = std::vector<pathfinding::Arc>;

void Join(uint32_t a, uint32_t b, Arcs& arcs) {
  arcs.emplace_back(a, b);
  arcs.emplace_back(b, a);
}

// Joins each marker to the first of its island.
void JoinIslands(const World& world, Arcs& directed, Arcs& undirected) {
  std::map<std::pair<SpaceIndex, uint32_t>, MarkerIndex> firsts;
  for (MarkerIndex index = 0; index < world.markers.size(); ++index) {
    const Marker& marker = world.markers[index];
    const Level* level = world.LevelOf(marker.at.space);
    if (level == nullptr ? !world.roads.empty() : marker.triangle == ground::kNoTriangle) continue;
    const uint32_t island = level == nullptr ? 0 : level->mesh->triangles()[marker.triangle].island;
    const MarkerIndex first = firsts.try_emplace({marker.at.space, island}, index).first->second;
    Join(first, index, directed);
    Join(first, index, undirected);
  }
}

}  // namespace

Regions::Regions(const World& world) : world_(world), has_road_(world.markers.size()) {
  Arcs directed;
  Arcs undirected;
  Arcs between_spaces;
  for (const Road& road : world.roads) {
    directed.emplace_back(road.from, road.to);
    if (!road.one_way) directed.emplace_back(road.to, road.from);
    Join(road.from, road.to, undirected);
    Join(world.markers[road.from].at.space, world.markers[road.to].at.space, between_spaces);
    has_road_[road.from] = has_road_[road.to] = true;
  }
  space_components_ = StronglyConnectedComponents(world.spaces.size(), between_spaces);
  JoinIslands(world, directed, undirected);
  regions_ = StronglyConnectedComponents(world.markers.size(), directed);
  weak_components_ = StronglyConnectedComponents(world.markers.size(), undirected);
}

std::string Regions::DescribeGap(MarkerIndex a, MarkerIndex b) const {
  // One-way roads may leave a way from the higher region to the lower, but never the other way.
  if (weak_components_[a] == weak_components_[b] && regions_[a] > regions_[b]) std::swap(a, b);
  return absl::StrFormat("no way from %s to %s: %s", base::Quoted(world_.markers[a].id),
                         base::Quoted(world_.markers[b].id), Cause(a, b));
}

std::string Regions::Cause(MarkerIndex from, MarkerIndex to) const {
  const SpaceIndex here = world_.markers[from].at.space;
  const SpaceIndex there = world_.markers[to].at.space;
  if (space_components_[here] != space_components_[there]) {
    return absl::StrFormat("no door joins %s to %s", DescribeSpace(world_.spaces[here]),
                           DescribeSpace(world_.spaces[there]));
  }
  const std::string places = PositionsInLevels(from, to);
  if (weak_components_[from] == weak_components_[to]) {
    return places.empty() ? "a one-way road between them runs the other way"
                          : "a warp or a one-way road between them runs the other way" + places;
  }
  for (const MarkerIndex marker : {to, from}) {
    if (!has_road_[marker] && world_.markers[marker].triangle == ground::kNoTriangle)
      return "no road starts or ends at " + base::Quoted(world_.markers[marker].id);
  }
  return places.empty() ? "no road joins them" : "no open ground, road or door joins them" + places;
}

std::string Regions::PositionsInLevels(MarkerIndex from, MarkerIndex to) const {
  std::string places;
  for (const MarkerIndex index : {from, to}) {
    const Marker& marker = world_.markers[index];
    if (marker.triangle == ground::kNoTriangle) continue;
    absl::StrAppendFormat(&places, "; %s (%s:%d:%d) is at %s", base::Quoted(marker.id),
                          world_.files[marker.source.file], marker.source.line,
                          marker.source.column,
                          DescribePosition(*world_.LevelOf(marker.at.space), marker.at));
  }
  return places;
}

}  // namespace belfry::content
