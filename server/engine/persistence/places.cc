#include "engine/persistence/places.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "base/spelling.h"

namespace belfry::engine {
namespace {

constexpr std::array<std::string_view, 4> kDriverNames = {"", "order", "raid", "game"};

store::PointRecord ToRecord(const sim::World& world, const base::Point& point) {
  return {world.spaces[point.space], {point.x, point.y, point.z}};
}

void AddExtras(const sim::World& world, const sim::SavedExtras& extras, store::PlaceRecord& row) {
  if (extras.seat) {
    row.seat_marker_id = world.markers[extras.seat->marker].id;
    row.seat = extras.seat->seat;
  }
  row.refused_at = absl::StrJoin(extras.refusals.markers, " ", [&](std::string* out, auto marker) {
    out->append(world.markers[marker].id);
  });
  row.refused_for_ms = base::ToMillis(extras.refusals.task_start);
  row.driver = kDriverNames.at(static_cast<size_t>(extras.assignment.driver));
  row.driver_serial = extras.assignment.serial;
  row.driver_start_ms = base::ToMillis(extras.assignment.start);
  row.raids = absl::StrJoin(extras.raids, " ");
}

bool IsInRange(const store::PointRecord& point) {
  return std::ranges::all_of(point.mm, [](int64_t mm) {
    return mm >= -base::kMaxCoordinate && mm <= base::kMaxCoordinate;
  });
}

bool IsInRange(const store::PlaceRecord& row, const store::ClockRecord& clock) {
  const auto is_time = [](int64_t ms) {
    return ms >= base::ToMillis(base::kLongAgo) && ms <= -base::ToMillis(base::kLongAgo);
  };
  return IsInRange(row.spot) && (!row.point || IsInRange(*row.point)) &&
         row.as_of_ms >= clock.last_jump_ms && row.as_of_ms <= clock.time_ms &&
         is_time(row.on_time_arrival_ms.value_or(0)) && is_time(row.driver_start_ms) &&
         row.length_left_mm >= 0 && row.seat >= 0;
}

std::vector<std::string> SplitOnSpaces(const std::string& text) {
  return absl::StrSplit(text, ' ', absl::SkipEmpty());
}

}  // namespace

store::PlaceRecord PlaceOf(const sim::Simulation& simulation, sim::NpcIndex npc,
                           const store::ClockRecord& clock) {
  const sim::World& world = simulation.world();
  const sim::SavedPlace saved = sim::PlaceToSave(simulation.state(), npc);
  store::PlaceRecord row{
      .npc_id = simulation.roster().IdOf(npc),
      .generation = clock.generation,
      .as_of_ms = clock.time_ms,
      .marker_id = world.markers[saved.place.marker].id,
      .spot = ToRecord(world, saved.place.point),
      .excused = saved.excused,
  };
  if (saved.at.point != saved.place.point || saved.at.marker != saved.place.marker) {
    row.point = ToRecord(world, saved.at.point);
    if (saved.at.marker != nav::kNoMarker) row.origin_marker_id = world.markers[saved.at.marker].id;
  }
  if (saved.excused_through) row.excused_through_ms = base::ToMillis(*saved.excused_through);
  if (saved.on_time) {
    row.on_time_arrival_ms = base::ToMillis(saved.on_time->arrival);
    row.length_left_mm = saved.on_time->length_left;
  }
  if (simulation.npc(npc).has_seat_record || !simulation.drivers().empty() ||
      simulation.npc(npc).driver != sim::Driver::kTimetable) {
    AddExtras(world, sim::ExtrasToSave(simulation.state(), npc), row);
  }
  return row;
}

std::vector<store::MarkerRecord> MarkersOf(const sim::World& world) {
  std::vector<store::MarkerRecord> markers;
  markers.reserve(world.markers.size());
  for (const content::Marker& marker : world.markers)
    markers.push_back({marker.id, ToRecord(world, marker.at), static_cast<int64_t>(world.digest)});
  return markers;
}

PlaceReader::PlaceReader(const sim::ScheduleContext& context, const store::ClockRecord& clock,
                         const store::Saved& saved)
    : world_(context.world()), roster_(context.roster()), clock_(clock) {
  snapshot_.last_jump = base::FromMillis(clock.last_jump_ms);
  snapshot_.places.resize(roster_.index_limit());
  absl::flat_hash_set<std::string> previous_ids;
  for (const auto& [id, at, digest] : saved.markers) {
    if (digest == saved.shard.content_digest) previous_ids.insert(id);
  }
  const auto is_new = [&](const std::string& id) { return !previous_ids.contains(id); };
  for (const auto& [id, at, digest] : saved.markers) {
    const std::optional<base::Point> was_at = IsInRange(at) ? PointOf(at) : std::nullopt;
    const std::optional<sim::MarkerIndex> same = world_.FindMarker(id);
    const auto marker = same || !was_at ? same : sim::ReplacementMarkerFor(*was_at, world_, is_new);
    marker_map_[id] = {marker, !marker || world_.markers[*marker].at != was_at};
  }
}

absl::Status PlaceReader::Read(const store::PlaceRecord& row) {
  const auto damaged = [&] {
    return absl::DataLossError("the place of " + base::Quoted(row.npc_id) + " is out of range");
  };
  const std::optional<sim::NpcIndex> npc = FindNpc(row.npc_id);
  if (!row.raids.empty()) {
    std::vector<sim::Serial>& raids =
        npc ? snapshot_.extras[*npc].raids : snapshot_.absences[row.npc_id].raids;
    for (const std::string& word : SplitOnSpaces(row.raids)) {
      if (!absl::SimpleAtoi(word, &raids.emplace_back())) return damaged();
    }
  }
  if (row.generation != clock_.generation) return absl::OkStatus();
  if (!IsInRange(row, clock_)) return damaged();
  if (!npc) {
    snapshot_.absences[row.npc_id].place = ReadPlace(row);
    return absl::OkStatus();
  }
  snapshot_.places[*npc] = ReadPlace(row);
  if (!row.seat_marker_id.empty() || !row.refused_at.empty() || !row.driver.empty()) {
    ReadExtras(row, snapshot_.extras[*npc]);
  }
  return absl::OkStatus();
}

// Rows come in order of id, so the next NPC in the roster is tried before a binary search.
std::optional<sim::NpcIndex> PlaceReader::FindNpc(const std::string& id) {
  const std::vector<sim::NpcIndex>& everyone = roster_.by_id();
  const auto is_next = [&] {
    return next_rank_ < everyone.size() && roster_.IdOf(everyone[next_rank_]) == id;
  };
  if (!is_next()) {
    next_rank_ = roster_.RankOf(id);
    if (!is_next()) return std::nullopt;
  }
  return everyone[next_rank_++];
}

// Unset if its space has left the content.
std::optional<base::Point> PlaceReader::PointOf(const store::PointRecord& point) const {
  const std::optional<base::SpaceIndex> space = world_.FindSpace(point.space);
  if (!space) return std::nullopt;
  const auto& [x, y, z] = point.mm;
  return base::Point{static_cast<int32_t>(x), static_cast<int32_t>(y), static_cast<int32_t>(z),
                     *space};
}

PlaceReader::MappedMarker PlaceReader::MapMarker(const std::string& marker_id) const {
  const auto found = marker_map_.find(marker_id);
  return found != marker_map_.end() ? found->second : MappedMarker{world_.FindMarker(marker_id)};
}

// Unset if the NPC stands in a space that has left the content.
std::optional<sim::SavedPlace> PlaceReader::ReadPlace(const store::PlaceRecord& row) const {
  const std::optional<base::Point> point = PointOf(row.point.value_or(row.spot));
  if (!point) return std::nullopt;
  const MappedMarker place = MapMarker(row.marker_id);
  const auto marker = place.marker ? place.marker
                                   : sim::ReplacementMarkerFor(
                                         *point, world_, [](const std::string&) { return false; });
  if (!marker) return std::nullopt;

  const MappedMarker origin = row.point ? MapMarker(row.origin_marker_id) : place;
  sim::SavedPlace saved{
      .as_of = base::FromMillis(row.as_of_ms),
      .place = {*marker, PointOf(row.spot).value_or(*point)},
      .at = {*point, origin.moved ? nav::kNoMarker : origin.marker.value_or(nav::kNoMarker)},
      .excused = row.excused,
  };
  if (row.excused_through_ms) saved.excused_through = base::FromMillis(*row.excused_through_ms);
  if (row.on_time_arrival_ms) {
    saved.on_time = {base::FromMillis(*row.on_time_arrival_ms), row.length_left_mm};
  }
  return saved;
}

// If seats have been added or taken away, one who sits keeps the seat at its point.
std::optional<sim::HeldSeat> PlaceReader::ReadSeat(const store::PlaceRecord& row) const {
  const std::optional<sim::MarkerIndex> marker = MapMarker(row.seat_marker_id).marker;
  if (!marker) return std::nullopt;
  const std::vector<content::Seat>& seats = world_.markers[*marker].seats;
  const bool sits = !row.point && !row.on_time_arrival_ms && row.seat_marker_id == row.marker_id;
  const std::optional<base::Point> point = PointOf(row.spot);
  const auto is_under_it = [&](const content::Seat& seat) { return seat.at == point; };
  int64_t seat = row.seat;
  if (sits && (seat >= std::ssize(seats) || !is_under_it(seats[seat]))) {
    seat = std::ranges::find_if(seats, is_under_it) - seats.begin();
  }
  if (seat >= std::ssize(seats)) return std::nullopt;
  return sim::HeldSeat{*marker, static_cast<sim::SeatIndex>(seat)};
}

void PlaceReader::ReadExtras(const store::PlaceRecord& row, sim::SavedExtras& extras) const {
  extras.seat = ReadSeat(row);
  extras.refusals.task_start = base::FromMillis(row.refused_for_ms);
  for (const std::string& id : SplitOnSpaces(row.refused_at)) {
    if (const auto marker = MapMarker(id).marker) extras.refusals.markers.push_back(*marker);
  }
  const auto* driver = std::ranges::find(kDriverNames, row.driver);
  extras.assignment = {static_cast<sim::Driver>(driver - kDriverNames.begin()), row.driver_serial,
                       base::FromMillis(row.driver_start_ms)};
}

}  // namespace belfry::engine
