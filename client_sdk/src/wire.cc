#include "wire.h"

#include <cstdlib>

#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"

namespace belfry {
namespace {

// The SDK's enumerations are numbered as the API's are, which a test checks.
template <typename Enum>
Enum Known(int value, Enum last) {
  return value >= 0 && value <= static_cast<int>(last) ? static_cast<Enum>(value) : Enum::kUnknown;
}

ErrorCode CodeOf(grpc::StatusCode code) {
  switch (code) {
    case grpc::INVALID_ARGUMENT:
    case grpc::OUT_OF_RANGE:
      return ErrorCode::kInvalid;
    case grpc::NOT_FOUND:
      return ErrorCode::kNotFound;
    case grpc::FAILED_PRECONDITION:
      return ErrorCode::kRefused;
    case grpc::UNAVAILABLE:
    case grpc::DEADLINE_EXCEEDED:
    case grpc::CANCELLED:
      return ErrorCode::kUnavailable;
    default:
      return ErrorCode::kOther;
  }
}

void AddDetail(const google::protobuf::Any& detail, Error& error) {
  if (google::rpc::ErrorInfo info; detail.UnpackTo(&info)) {
    error.reason = info.reason();
    if (const auto at = info.metadata().find("retry_at_ms"); at != info.metadata().end()) {
      error.retry_at = TimeFromWire(std::strtoll(at->second.c_str(), nullptr, 10));
    }
  } else if (google::rpc::RetryInfo retry; detail.UnpackTo(&retry)) {
    error.retry_after = std::chrono::seconds(retry.retry_delay().seconds()) +
                        std::chrono::milliseconds(retry.retry_delay().nanos() / 1'000'000);
  }
}

}  // namespace

Point FromWire(const v1::Point& point) {
  return {point.x_mm(), point.y_mm(), point.z_mm(), point.space()};
}

Clock FromWire(const v1::Clock& clock) {
  return {TimeFromWire(clock.time_ms()), clock.rate(), clock.paused(), clock.following(),
          clock.generation()};
}

Npc FromWire(const v1::Npc& npc) {
  Npc out{.id = npc.id(), .name = npc.name(), .data_json = npc.data_json()};
  Update(out, npc.activity());
  return out;
}

TalkEnd FromWire(v1::TalkEnd end) { return Known(end, TalkEnd::kShardRestarted); }

Error FromWire(const grpc::Status& status, const std::string& address) {
  Error error{.code = CodeOf(status.error_code()), .message = status.error_message()};
  if (google::rpc::Status details; details.ParseFromString(status.error_details())) {
    for (const google::protobuf::Any& detail : details.details()) AddDetail(detail, error);
  }
  if (error.reason.empty()) {
    const char* what = error.code == ErrorCode::kUnavailable ? "no answer from" : "failed call to";
    error.message = std::string(what) + " the shard at " + address + " (" + error.message + ")";
  }
  return error;
}

void Update(Npc& npc, const v1::Activity& activity) {
  npc.state = Known(activity.state(), State::kTalking);
  npc.driver = Known(activity.driver(), Driver::kTimetable);
  npc.mode = Known(activity.mode(), Mode::kSit);
  npc.plan_data_json = activity.plan_data_json();
  npc.place = activity.place();
  npc.to = activity.to();
  npc.facing_deg = activity.facing_deg();
  npc.talk = Known(activity.talk(), TalkPolicy::kServe);
  npc.last_position = FromWire(activity.position());
  npc.walk.clear();
  for (const v1::Waypoint& waypoint : activity.walk().waypoints()) {
    npc.walk.push_back({FromWire(waypoint.position()),
                        TimeFromWire(activity.walk().start_ms() + waypoint.offset_ms())});
  }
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
    out.mutable_npcs()->mutable_ids()->Assign(named->ids.begin(), named->ids.end());
  } else {
    out.mutable_everything();
  }
  return out;
}

}  // namespace belfry
