#include "content/read_map.h"

#include <absl/strings/str_format.h>

#include "content/fields.h"
#include "content/ids.h"
#include "content/limits.h"
#include "content/read_condition.h"

namespace belfry::content {
namespace {

std::optional<std::string> ReadSpace(const Fields& marker) {
  const Value space = marker["space"];
  if (marker.LeftOut("space") || (space.is_text() && space.AsText() == "")) return "";
  Name name = ReadId(space, PlaceIdProblem);
  if (name.text.empty()) return std::nullopt;
  return std::move(name.text);
}

Seat ReadSeat(const Value& seat, const MarkerDraft& marker) {
  const Fields fields(seat, "seat", {"offset_mm", "facing_deg"});
  const auto [x, y, z, space] = fields["offset_mm"].AsPoint().value_or(Point());
  if (const int64_t reach = Reach(marker.at, {.offset = {x, y, z}}); reach > kMaxCoordinate) {
    seat.Error(absl::StrFormat("this seat is %d mm from the origin, and the limit is %d", reach,
                               kMaxCoordinate));
  }
  return {.at = {marker.at.x + x, marker.at.y + y, marker.at.z + z},
          .facing = fields["facing_deg"].AsFacing().value_or(marker.facing)};
}

}  // namespace

MarkerDraft ReadMarker(const Value& document) {
  const Fields fields(
      document, "marker",
      {"kind", "id", "at_mm", "space", "facing_deg", "seats", "animals", "when", "data"});
  MarkerDraft marker{
      .id = ReadId(fields.Required("id"), PlaceIdProblem),
      .at = fields.Required("at_mm").AsPoint().value_or(Point()),
      .space = ReadSpace(fields),
      .facing = fields["facing_deg"].AsFacing().value_or(0),
      .animals = ReadAnimals(fields["animals"]),
      .when = ReadCondition(fields["when"]),
      .data = fields["data"].AsData(),
  };
  for (const Value& seat : fields["seats"].AsList(0, kMaxSeats)) {
    marker.seats.push_back(ReadSeat(seat, marker));
  }
  return marker;
}

RoadDraft ReadRoad(const Value& document) {
  const Fields fields(document, "road",
                      {"kind", "from", "to", "via_mm", "one_way", "door", "data"});
  Road road{
      .one_way = fields["one_way"].AsBool().value_or(false),
      .door = fields["door"].AsBool().value_or(false),
      .data = fields["data"].AsData(),
  };
  const Value via = fields["via_mm"];
  for (const Value& point : via.AsList()) road.via.push_back(point.AsPoint().value_or(Point()));
  if (road.door && !road.via.empty()) {
    via.ErrorAtName(R"(a door is crossed in no time, so it takes no "via_mm")");
  }
  const bool may_join_spaces = road.door || !fields.Understood({"door"});
  return {.where = document.location(),
          .from = ReadReference(fields.Required("from")),
          .to = ReadReference(fields.Required("to")),
          .road = std::move(road),
          .may_join_spaces = may_join_spaces};
}

}  // namespace belfry::content
