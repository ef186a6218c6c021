#include "content/json/read_map.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <span>

#include "base/keyword.h"
#include "base/spelling.h"
#include "content/json/fields.h"
#include "content/json/ids.h"
#include "content/json/read_condition.h"
#include "content/json/read_plan.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

constexpr double kMaxTileNumber = 50'000'000;

PointsDraft WrittenPoints(const Value& field, const std::vector<Value>& points) {
  if (!field.present()) return {};
  PointsDraft draft{.where = field.location()};
  draft.points.reserve(points.size());
  for (const Value& point : points) draft.points.push_back(point.AsWritten());
  return draft;
}

std::optional<std::string> ReadSpace(const Fields& fields) {
  const Value space = fields["space"];
  if (fields.LeftOut("space") || (space.is_text() && space.AsText() == "")) return "";
  Name name = ReadId(space, PlaceIdProblem);
  if (name.text.empty()) return std::nullopt;
  return std::move(name.text);
}

std::optional<size_t> ReadSeatMode(const Value& item) {
  constexpr auto kSeatModes = static_cast<size_t>(Mode::kPatrol);
  const std::string word = item.is_text() ? item.AsText().value_or("") : "";
  if (std::ranges::any_of(std::span(kModeNames).subspan(kSeatModes),
                          [&](std::string_view mode) { return base::IsKeyword(word, mode); })) {
    return item.MustBe(
        "a mode that stays in one place: home, sleep, work, visit, chat, sit or pet");
  }
  return ReadWord(item, std::span(kModeNames).first(kSeatModes), "mode");
}

SeatDraft ReadSeat(const Value& seat, const MarkerDraft& marker) {
  const Fields fields(seat, "seat", {"offset_mm", "facing_deg", "for"});
  const auto [x, y, z] = ReadOffset(fields["offset_mm"]);
  if (const int64_t furthest = MaxCoordinateOf(marker.at, {.offset = {x, y, z}});
      furthest > base::kMaxCoordinate) {
    seat.Error(absl::StrFormat("this seat is %d mm from the origin, and the limit is %d", furthest,
                               base::kMaxCoordinate));
  }
  return {.at = {marker.at.x + x, marker.at.y + y, marker.at.z + z},
          .facing = fields["facing_deg"].AsFacing(),
          .where = seat.location(),
          .modes = ReadSeatModes(fields["for"])};
}

MarkerOrigin OriginOfMarker(const Fields& fields) {
  if (!fields.LeftOut("at_mm")) return MarkerOrigin::kPoint;
  return fields.LeftOut("tile") ? MarkerOrigin::kAddition : MarkerOrigin::kTile;
}

}  // namespace

std::vector<Corner> ReadOutline(const Value& list, const std::vector<Value>& corners,
                                const char* owner) {
  std::vector<Corner> outline;
  Extent extent;
  for (const Value& item : corners) {
    extent.Add(item.AsWritten());
    const Point corner = item.AsPoint().value_or(Point());
    if (corner.z != 0) {
      item.Error(
          absl::StrFormat(R"(a corner is [x, y]; give the %s's storey as "height_mm")", owner));
    }
    outline.push_back({corner.x, corner.y});
  }
  if (outline.empty() || list.HasErrors()) return {};
  if (std::string problem = OutlineProblem(outline); !problem.empty()) {
    list.Error(std::move(problem));
  }
  list.AskIfMetres(Measure::kRoom, extent.Width());
  if (outline.back() == outline.front()) outline.pop_back();
  return outline;
}

std::optional<Storey> ReadHeight(const Value& list, const char* owner) {
  const auto ends = list.AsRange(&Value::AsLength, -base::kMaxCoordinate, base::kMaxCoordinate + 1);
  if (!ends) return std::nullopt;
  if (ends->first == ends->second) {
    list.Error(absl::StrFormat("this %s has no height: its high end is not in it", owner));
  }
  const WrittenPoint written = list.AsWritten();
  list.AskIfMetres(Measure::kRoom, WrittenSize{written.mm[1] - written.mm[0], written.is_decimal});
  return Storey{ends->first, ends->second};
}

Name ReadSpaceName(const Value& document, const Fields& fields) {
  return {ReadSpace(fields).value_or(""),
          (fields["space"].present() ? fields["space"] : document).location()};
}

std::optional<TileDraft> ReadTile(const Value& value) {
  if (!value.present()) return std::nullopt;
  const std::vector<Value> axes = value.is_list() ? value.AsList() : std::vector<Value>();
  if (axes.size() != 2) return value.MustBe("[column, row]");
  const std::optional<double> column = axes[0].AsNumber(-kMaxTileNumber, kMaxTileNumber);
  const std::optional<double> row = axes[1].AsNumber(-kMaxTileNumber, kMaxTileNumber);
  if (!column || !row) return std::nullopt;
  return TileDraft{*column, *row, value.location()};
}

std::optional<Choices> ReadSeatModes(const Value& list) {
  if (list.present() && !list.is_list()) return list.MustBe(R"(a list of modes, like ["sleep"])");
  Choices modes = 0;
  for (const Value& item : list.AsList()) {
    if (const std::optional<size_t> mode = ReadSeatMode(item)) modes |= Choices{1} << *mode;
  }
  return modes == 0 ? std::nullopt : std::optional(modes);
}

std::optional<Location> ReadQueue(const Value& queue) {
  if (!queue.AsBool().value_or(false)) return std::nullopt;
  return queue.name_location();
}

MarkerDraft ReadMarker(const Value& document) {
  const Fields fields(document, "marker",
                      {"kind", "id", "at_mm", "tile", "space", "zone", "facing_deg", "seats",
                       "queue", "animals", "when", "data"});
  if (fields["at_mm"].present() && fields["tile"].present()) {
    fields["tile"].ErrorAtName(R"(this marker has both a point and a "tile"; keep one)");
  }
  MarkerDraft marker{
      .where = document.location(),
      .id = ReadId(fields.Required("id"), PlaceIdProblem),
      .origin = OriginOfMarker(fields),
      .at = fields["at_mm"].AsPoint().value_or(Point()),
      .written_at = fields["at_mm"].AsWritten(),
      .tile = ReadTile(fields["tile"]),
      .space = ReadSpace(fields),
      .facing = fields["facing_deg"].AsFacing(),
      .zone = ReadId(fields["zone"], NameProblem).text,
      .animals = ReadAnimals(fields["animals"]),
      .when = ReadCondition(fields["when"]),
      .data = fields["data"].AsData(),
      .queue = ReadQueue(fields["queue"]),
  };
  for (const Value& seat : fields["seats"].AsList(0, kMaxSeats)) {
    marker.seats.push_back(ReadSeat(seat, marker));
  }
  if (!fields.Understood({"seats"})) marker.queue.reset();  // Its seats cannot be judged.
  return marker;
}

RoadDraft ReadRoad(const Value& document) {
  const Fields fields(document, "road",
                      {"kind", "from", "to", "via_mm", "one_way", "door", "when", "data"});
  Road road{
      .one_way = fields["one_way"].AsBool().value_or(false),
      .door = fields["door"].AsBool().value_or(false),
      .data = fields["data"].AsData(),
  };
  const Value via = fields["via_mm"];
  const std::vector<Value> bends = via.AsList();
  for (const Value& point : bends) road.via.push_back(point.AsPoint().value_or(Point()));
  if (road.door && !road.via.empty()) {
    via.ErrorAtName("a door is crossed in no time, so it takes no " + base::Quoted(via.name()));
  }
  const bool may_join_spaces = road.door || !fields.Understood({"door"});
  return {.where = document.location(),
          .from = ReadReference(fields.Required("from")),
          .to = ReadReference(fields.Required("to")),
          .road = std::move(road),
          .when = ReadCondition(fields["when"]),
          .written_via = WrittenPoints(via, bends),
          .may_join_spaces = may_join_spaces};
}

RoomDraft ReadRoom(const Value& document) {
  const Fields fields(document, "room",
                      {"kind", "id", "name", "space", "outline_mm", "height_mm", "data"});
  const Value outline = fields.Required("outline_mm");
  const std::vector<Value> corners = outline.AsList(3, kMaxCorners);
  RoomDraft draft{
      .id = ReadId(fields.Required("id"), PlaceIdProblem),
      .space = ReadSpaceName(document, fields),
      .room = {.name = ReadId(fields["name"], DisplayNameProblem).text,
               .outline = ReadOutline(outline, corners, "room"),
               .height = ReadHeight(fields["height_mm"], "room"),
               .data = fields["data"].AsData()},
      .written_outline = WrittenPoints(outline, corners),
  };
  if (!fields.Understood({"space", "outline_mm", "height_mm"})) draft.room.outline.clear();
  return draft;
}

}  // namespace belfry::content
