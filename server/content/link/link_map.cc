#include "content/link/link_map.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <set>

#include "base/spelling.h"
#include "content/level/link/link_levels.h"
#include "content/link/chance_keys.h"
#include "content/link/spaces.h"

namespace belfry::content {
namespace {

// Limits the search for misspelt spaces, so that a world of many spaces still loads quickly.
constexpr size_t kMaxSpaceComparisons = 2'000'000;

void CheckQueue(const MarkerDraft& written, const Marker& marker, Report& report) {
  if (!written.queue) return;
  if (marker.seats.empty()) {
    return report.Add(*written.queue,
                      R"(a queue needs "seats": the places in its line, front first)");
  }
  const auto odd = std::ranges::find_if(
      marker.seats, [&](const Seat& seat) { return seat.modes != marker.seats.front().modes; });
  if (odd == marker.seats.end()) return;
  report.Add(written.seats[odd - marker.seats.begin()].where,
             R"(the seats of a queue are one line, so this one needs the same "for" as the first)");
}

void AddMarkers(const Draft& draft, Scope& scope, Spaces& spaces, World& world) {
  for (const MarkerDraft& written : draft.markers) {
    const SpaceIndex space = spaces.IndexOf(written.space.value_or(""));
    Marker marker{.id = written.id.text,
                  .at = written.at,
                  .facing = written.facing.value_or(0),
                  .data = written.data,
                  .zone = written.zone,
                  .animals = written.animals,
                  .when = LinkCondition(written.when, scope),
                  .generated = written.is_generated(),
                  .queue = written.queue.has_value(),
                  .source = scope.report.SourceOf(written.id.where)};
    marker.at.space = space;
    ChanceKeys::Share(marker.when.chance, ChanceKeys(world.seed).Line("marker", marker.id));
    for (const SeatDraft& seat : written.seats) {
      marker.seats.push_back({seat.at, seat.facing.value_or(marker.facing)});
      marker.seats.back().at.space = space;
      if (seat.modes) marker.seats.back().modes = *seat.modes;
    }
    CheckQueue(written, marker, scope.report);
    world.markers.push_back(std::move(marker));
  }
}

// What is wrong with a road between two markers, if anything.
std::string EndsProblem(const RoadDraft& road, const MarkerDraft& from, const MarkerDraft& to) {
  if (&from == &to) return "this road ends where it starts, at " + base::Quoted(to.id.text);
  if (road.may_join_spaces || !from.space || !to.space || from.space == to.space) return "";
  return absl::StrFormat(R"(%s is in %s and %s is in %s; only a road with "door": true may join )"
                         "two spaces",
                         base::Quoted(from.id.text), DescribeSpace(*from.space),
                         base::Quoted(to.id.text), DescribeSpace(*to.space));
}

// Gives the road an entry in World::closables, which must already have those of the gates.
void MakeClosable(Road& road, Condition when, const Source& source, World& world) {
  road.closable = world.closables.size();
  world.closables.push_back(
      {.when = std::move(when),
       .name = absl::StrFormat("the %s from %s to %s", road.door ? "door" : "road",
                               base::Quoted(world.markers[road.from].id),
                               base::Quoted(world.markers[road.to].id)),
       .source = source});
}

void AddRoads(const Draft& draft, Scope& scope, World& world) {
  ChanceKeys keys(world.seed);
  for (const RoadDraft& written : draft.roads) {
    const std::optional<MarkerIndex> from = scope.markers.Resolve(written.from);
    const std::optional<MarkerIndex> to = scope.markers.Resolve(written.to);
    Condition when = LinkCondition(written.when, scope);
    if (!from || !to) continue;
    std::string problem = EndsProblem(written, draft.markers[*from], draft.markers[*to]);
    if (!problem.empty()) scope.report.Add(written.where, std::move(problem));

    Road& road = world.roads.emplace_back(written.road);
    road.from = *from;
    road.to = *to;
    for (Point& point : road.via) point.space = world.markers[*from].at.space;
    if (const std::string& doorway = written.when.chance.doorway; !doorway.empty()) {
      ChanceKeys::Share(when.chance, keys.Line("doorway", doorway));
    } else {
      keys.Assign(when.chance, keys.Line("road", world.markers[*from].id, world.markers[*to].id));
    }
    if (!when.empty()) {
      MakeClosable(road, std::move(when), scope.report.SourceOf(written.where), world);
    }
  }
  std::ranges::stable_sort(world.roads, std::less<>(), &Road::from);
}

// A room may be in a space that has no marker, for players and companions, but it may be a typo.
void WarnOfMisspeltSpaces(const Draft& draft, const LevelsDraft& levels, Report& report) {
  if (draft.rooms.empty()) return;
  std::set<std::string> with_markers = {""};
  for (const MarkerDraft& marker : draft.markers) with_markers.insert(marker.space.value_or(""));
  for (const GroundDraft& ground : levels.grounds) with_markers.insert(ground.space);
  size_t comparisons = 0;
  for (const RoomDraft& room : draft.rooms) {
    if (with_markers.contains(room.space.text)) continue;
    comparisons += with_markers.size();
    if (comparisons > kMaxSpaceComparisons) return;
    base::NearestName nearest(room.space.text);
    for (const std::string& space : with_markers) nearest.Consider(space);
    if (nearest.nearest().empty()) continue;
    report.Warn(room.space.where,
                "no marker is in " + DescribeSpace(room.space.text) + nearest.Hint());
  }
}

void AddRooms(const Draft& draft, Report& report, Spaces& spaces, World& world) {
  std::vector<Room> rooms;
  for (const RoomDraft& written : draft.rooms) {
    Room& room = rooms.emplace_back(written.room);
    room.id = written.id.text;
    room.space = spaces.IndexOf(written.space.text);
  }
  world.rooms = Rooms(std::move(rooms));
  for (size_t room = 0; room < draft.rooms.size(); ++room) {
    const std::optional<size_t> other = world.rooms.FirstOverlapping(room);
    if (!other) continue;
    const Name& id = draft.rooms[room].id;
    const Name& other_id = draft.rooms[*other].id;
    // Duplicate and missing ids are already reported.
    if (id.text == other_id.text || id.text.empty() || other_id.text.empty()) continue;
    report.Add(id.where, absl::StrFormat(R"(room %s overlaps room %s at %s; rooms may share a )"
                                         R"(wall, or be storeys with "height_mm")",
                                         base::Quoted(id.text), base::Quoted(other_id.text),
                                         report.Describe(other_id.where)));
  }
}

}  // namespace

void LinkMap(const Draft& draft, LevelsDraft& levels, Scope& scope, World& world) {
  Spaces spaces(world.spaces);
  AddMarkers(draft, scope, spaces, world);
  LinkGates(levels, scope, spaces, world);
  AddRoads(draft, scope, world);
  AddRooms(draft, scope.report, spaces, world);
  WarnOfMisspeltSpaces(draft, levels, scope.report);
}

}  // namespace belfry::content
