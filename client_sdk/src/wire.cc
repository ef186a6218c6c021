#include "wire.h"

#include <cstdlib>
#include <utility>

#include "belfry_sdk/refusal.pb.h"

namespace belfry {
namespace {

ErrorCode CodeOf(grpc::StatusCode code) {
  switch (code) {
    case grpc::INVALID_ARGUMENT:
    case grpc::OUT_OF_RANGE:
      return ErrorCode::kInvalid;
    case grpc::NOT_FOUND:
      return ErrorCode::kNotFound;
    case grpc::FAILED_PRECONDITION:
      return ErrorCode::kRefused;
    case grpc::ALREADY_EXISTS:
      return ErrorCode::kExists;
    case grpc::UNAUTHENTICATED:
      return ErrorCode::kUnauthenticated;
    case grpc::PERMISSION_DENIED:
      return ErrorCode::kDenied;
    case grpc::RESOURCE_EXHAUSTED:
      return ErrorCode::kOverLimit;
    case grpc::UNAVAILABLE:
    case grpc::DEADLINE_EXCEEDED:
    case grpc::CANCELLED:
      return ErrorCode::kUnavailable;
    default:
      return ErrorCode::kOther;
  }
}

void AddDetail(const belfry_sdk::Status::Detail& detail, Error& error) {
  const auto unpack = [&detail](std::string_view type, auto& message) {
    return detail.type_url().ends_with(type) && message.ParseFromString(detail.value());
  };
  if (belfry_sdk::ErrorInfo info; unpack("/google.rpc.ErrorInfo", info)) {
    error.reason = info.reason();
    if (const auto at = info.metadata().find("retry_at_ms"); at != info.metadata().end()) {
      error.retry_at = TimeFromWire(std::strtoll(at->second.c_str(), nullptr, 10));
    }
  } else if (belfry_sdk::RetryInfo retry; unpack("/google.rpc.RetryInfo", retry)) {
    error.retry_after = std::chrono::seconds(retry.retry_delay().seconds()) +
                        std::chrono::milliseconds(retry.retry_delay().nanos() / 1'000'000);
  }
}

}  // namespace

Point FromWire(const v1::Point& point) {
  return {point.x_mm(), point.y_mm(), point.z_mm(), point.space()};
}

Area FromWire(const v1::Area& area) {
  if (area.has_circle()) return Circle{FromWire(area.circle().center()), area.circle().radius_mm()};
  if (area.has_box()) return Box{FromWire(area.box().min()), FromWire(area.box().max())};
  if (area.has_npcs()) return NamedNpcs{ListFromWire(area.npcs().ids())};
  return Everything();
}

Clock FromWire(const v1::Clock& clock) {
  return {TimeFromWire(clock.time_ms()), clock.rate(), clock.paused(), clock.following(),
          clock.generation()};
}

Date FromWire(const v1::Date& date) { return {date.season(), date.day(), date.weekday()}; }

Calendar FromWire(const v1::Calendar& calendar) {
  return {ListFromWire(calendar.seasons()), calendar.days_per_season(),
          ListFromWire(calendar.weekdays())};
}

Seat FromWire(const v1::Seat& seat) {
  Seat out{FromWire(seat.position()), seat.facing_deg()};
  out.modes.reserve(seat.modes_size());
  for (const int mode : seat.modes()) out.modes.push_back(Known<Mode>(mode));
  return out;
}

Marker FromWire(const v1::Marker& marker) {
  return {.id = marker.id(),
          .position = FromWire(marker.position()),
          .facing_deg = marker.facing_deg(),
          .data_json = marker.data_json(),
          .seats = ListFromWire(marker.seats()),
          .animals = ListFromWire(marker.animals()),
          .zone = marker.zone(),
          .generated = marker.generated(),
          .queue = marker.queue()};
}

Road FromWire(const v1::Road& road) {
  return {.from = road.from_marker(),
          .to = road.to_marker(),
          .via = ListFromWire(road.via()),
          .one_way = road.one_way(),
          .door = road.door(),
          .data_json = road.data_json()};
}

std::vector<Waypoint> FromWire(const v1::Walk& walk) {
  std::vector<Waypoint> waypoints = {{FromWire(walk.start()), TimeFromWire(walk.start_ms())}};
  auto door = walk.doors().begin();
  for (int leg = 0; leg < walk.duration_ms_size(); ++leg) {
    const auto along = [leg](const auto& axis) { return leg < axis.size() ? axis[leg] : 0; };
    Waypoint next = waypoints.back();
    next.time += GameDuration(walk.duration_ms(leg));
    next.position.x += along(walk.dx_mm());
    next.position.y += along(walk.dy_mm());
    next.position.z += along(walk.dz_mm());
    if (door != walk.doors().end() && std::cmp_equal(door->leg(), leg)) {
      next.position.space = (door++)->space();
    }
    waypoints.push_back(std::move(next));
  }
  return waypoints;
}

Npc FromWire(const v1::Npc& npc) {
  const v1::Habits& habits = npc.habits();
  Npc out{.id = npc.id(), .name = npc.name(), .data_json = npc.data_json()};
  out.habits = {ListFromWire(habits.idle()), ListFromWire(habits.topics()), habits.defends(),
                habits.data_json()};
  Update(out, npc.activity());
  return out;
}

Error FromWire(const grpc::Status& status, const std::string& address) {
  Error error{.code = CodeOf(status.error_code()), .message = status.error_message()};
  if (belfry_sdk::Status details; details.ParseFromString(status.error_details())) {
    for (const auto& detail : details.details()) AddDetail(detail, error);
  }
  if (error.reason.empty()) {
    const char* what = error.code == ErrorCode::kUnavailable ? "no answer from" : "failed call to";
    error.message = std::string(what) + " the shard at " + address + " (" + error.message + ")";
  }
  return error;
}

void Update(Npc& npc, const v1::Activity& activity) {
  npc.state = Known<State>(activity.state());
  npc.driver = Known<Driver>(activity.driver());
  npc.driver_id = activity.driver_id();
  npc.place = activity.place();
  npc.to = activity.to();
  npc.cut_off_from = activity.cut_off_from();
  npc.talk = Known<TalkPolicy>(activity.talk());
  npc.mode = Known<Mode>(activity.mode());
  npc.animations = ListFromWire(activity.animations());
  npc.topics = ListFromWire(activity.topics());
  npc.animals = ListFromWire(activity.animals());
  npc.plan_data_json = activity.plan_data_json();
  npc.partners = ListFromWire(activity.partners());
  npc.seat = activity.has_seat() ? std::optional(activity.seat()) : std::nullopt;
  npc.last_position = FromWire(activity.position());
  npc.facing_deg = activity.facing_deg();
  npc.last_room = activity.room();
  npc.demeanour = activity.demeanour();
  npc.until =
      activity.has_until_ms() ? std::optional(TimeFromWire(activity.until_ms())) : std::nullopt;
  npc.leader_id = activity.leader_id();
  npc.away = activity.away();
  npc.walk = activity.has_walk() ? FromWire(activity.walk()) : std::vector<Waypoint>();
}

v1::Point ToWire(const Point& point) {
  v1::Point out;
  out.set_x_mm(point.x);
  out.set_y_mm(point.y);
  out.set_z_mm(point.z);
  out.set_space(point.space);
  return out;
}

v1::Area ToWire(const Area& area) {
  v1::Area out;
  if (const auto* circle = std::get_if<Circle>(&area)) {
    *out.mutable_circle()->mutable_center() = ToWire(circle->center);
    out.mutable_circle()->set_radius_mm(circle->radius_mm);
  } else if (const auto* box = std::get_if<Box>(&area)) {
    *out.mutable_box()->mutable_min() = ToWire(box->min);
    *out.mutable_box()->mutable_max() = ToWire(box->max);
  } else if (const auto* named = std::get_if<NamedNpcs>(&area)) {
    ListToWire(named->ids, out.mutable_npcs()->mutable_ids());
  } else {
    out.mutable_everything();
  }
  return out;
}

}  // namespace belfry
