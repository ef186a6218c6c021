#include "content/link_map.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>

#include "content/spelling.h"

namespace belfry::content {
namespace {

void AddMarkers(const Draft& draft, Scope& scope, World& world) {
  std::map<std::string, SpaceIndex> spaces;
  for (SpaceIndex space = 0; space < world.spaces.size(); ++space) {
    spaces.emplace(world.spaces[space], space);
  }
  for (const MarkerDraft& written : draft.markers) {
    const auto [space, added] = spaces.try_emplace(written.space.value_or(""), world.spaces.size());
    if (added) world.spaces.push_back(space->first);
    Marker marker{.id = written.id.text,
                  .at = written.at,
                  .facing = written.facing,
                  .data = written.data,
                  .seats = written.seats,
                  .animals = written.animals,
                  .when = scope.vocabulary.Resolve(written.when)};
    marker.at.space = space->second;
    for (Seat& seat : marker.seats) seat.at.space = space->second;
    world.markers.push_back(std::move(marker));
  }
}

// What is wrong with a road between two markers, if anything.
std::string EndsProblem(const RoadDraft& road, const MarkerDraft& from, const MarkerDraft& to) {
  if (&from == &to) return "this road ends where it starts, at " + Quoted(to.id.text);
  if (road.may_join_spaces || !from.space || !to.space || from.space == to.space) return "";
  return absl::StrFormat(R"(%s is in %s and %s is in %s; only a road with "door": true may join )"
                         "two spaces",
                         Quoted(from.id.text), DescribeSpace(*from.space), Quoted(to.id.text),
                         DescribeSpace(*to.space));
}

void AddRoads(const Draft& draft, Scope& scope, World& world) {
  for (const RoadDraft& written : draft.roads) {
    const std::optional<MarkerIndex> from = scope.markers.Resolve(written.from);
    const std::optional<MarkerIndex> to = scope.markers.Resolve(written.to);
    if (!from || !to) continue;
    std::string problem = EndsProblem(written, draft.markers[*from], draft.markers[*to]);
    if (!problem.empty()) scope.report.Add(written.where, std::move(problem));

    Road& road = world.roads.emplace_back(written.road);
    road.from = *from;
    road.to = *to;
    for (Point& point : road.via) point.space = world.markers[*from].at.space;
  }
  std::ranges::stable_sort(world.roads, std::less<>(), &Road::from);
}

}  // namespace

void LinkMap(const Draft& draft, Scope& scope, World& world) {
  AddMarkers(draft, scope, world);
  AddRoads(draft, scope, world);
}

}  // namespace belfry::content
