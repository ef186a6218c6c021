#include "codec/errors.h"

#include <absl/strings/cord.h>
#include <absl/strings/strip.h>
#include <google/protobuf/util/time_util.h>

#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"

namespace belfry::codec {
namespace {

constexpr char kTypePrefix[] = "type.googleapis.com/";

absl::StatusCode CodeOf(v1::ErrorReason reason) {
  switch (reason) {
    case v1::ERROR_REASON_INVALID_FIELD:
    case v1::ERROR_REASON_REQUEST_ID_REUSED:
      return absl::StatusCode::kInvalidArgument;
    case v1::ERROR_REASON_UNKNOWN_NPC:
    case v1::ERROR_REASON_UNKNOWN_TALK:
    case v1::ERROR_REASON_UNKNOWN_WATCH:
    case v1::ERROR_REASON_UNKNOWN_ORDER:
    case v1::ERROR_REASON_UNKNOWN_RAID:
    case v1::ERROR_REASON_UNKNOWN_CONTROL:
    case v1::ERROR_REASON_UNKNOWN_ZONE:
    case v1::ERROR_REASON_UNKNOWN_LEVEL:
      return absl::StatusCode::kNotFound;
    case v1::ERROR_REASON_NPC_EXISTS:
      return absl::StatusCode::kAlreadyExists;
    case v1::ERROR_REASON_NPC_DOES_NOT_TALK:
    case v1::ERROR_REASON_NPC_AWAY:
    case v1::ERROR_REASON_NPC_BUSY:
    case v1::ERROR_REASON_NPC_KEPT_TOO_LONG:
    case v1::ERROR_REASON_NPC_IN_RAID:
    case v1::ERROR_REASON_NPC_CONTROLLED:
    case v1::ERROR_REASON_BAD_CONTENT:
    case v1::ERROR_REASON_THROUGH_WALL:
    case v1::ERROR_REASON_OUT_OF_EARSHOT:
      return absl::StatusCode::kFailedPrecondition;
    case v1::ERROR_REASON_STEP_OUT_OF_RANGE:
      return absl::StatusCode::kOutOfRange;
    case v1::ERROR_REASON_FORECAST_TOO_COSTLY:
    case v1::ERROR_REASON_TOO_MANY_CALLS:
    case v1::ERROR_REASON_TOO_MANY_WATCHES:
    case v1::ERROR_REASON_TOO_MANY_TALKS:
      return absl::StatusCode::kResourceExhausted;
    case v1::ERROR_REASON_ACCESS_TOKEN_MISSING:
    case v1::ERROR_REASON_ACCESS_TOKEN_INVALID:
    case v1::ERROR_REASON_ACCESS_TOKEN_EXPIRED:
      return absl::StatusCode::kUnauthenticated;
    case v1::ERROR_REASON_ROLE_TOO_LOW:
    case v1::ERROR_REASON_WRONG_PLAYER:
    case v1::ERROR_REASON_PROXY_NOT_ALLOWED:
      return absl::StatusCode::kPermissionDenied;
    case v1::ERROR_REASON_WATCH_DROPPED:
    case v1::ERROR_REASON_BACKUP_FAILED:
    case v1::ERROR_REASON_MAP_CHANGED:
      return absl::StatusCode::kAborted;
    case v1::ERROR_REASON_NOT_SAVED:
    case v1::ERROR_REASON_NOT_READ:
    case v1::ERROR_REASON_NOT_SERVING:
    case v1::ERROR_REASON_ETCD_UNAVAILABLE:
    case v1::ERROR_REASON_ZONE_DOWN:
      return absl::StatusCode::kUnavailable;
    default:
      return absl::StatusCode::kInternal;
  }
}

void Attach(const google::protobuf::Message& detail, absl::Status& status) {
  status.SetPayload(kTypePrefix + detail.GetTypeName(), absl::Cord(detail.SerializeAsString()));
}

}  // namespace

absl::Status Refusal(v1::ErrorReason reason, const std::string& message,
                     const std::map<std::string, std::string>& metadata) {
  google::rpc::ErrorInfo info;
  info.set_domain("belfry");
  info.set_reason(std::string(absl::StripPrefix(v1::ErrorReason_Name(reason), "ERROR_REASON_")));
  info.mutable_metadata()->insert(metadata.begin(), metadata.end());
  absl::Status status(CodeOf(reason), message);
  Attach(info, status);
  return status;
}

std::string ReasonOf(const absl::Status& status) {
  google::rpc::ErrorInfo info;
  const auto payload = status.GetPayload(kTypePrefix + info.GetTypeName());
  if (payload && info.ParseFromString(std::string(*payload))) return info.reason();
  return absl::StatusCodeToString(status.code());
}

google::rpc::Status ToProto(const absl::Status& status) {
  google::rpc::Status proto;
  proto.set_code(status.raw_code());
  proto.set_message(std::string(status.message()));
  status.ForEachPayload([&](absl::string_view type_url, const absl::Cord& payload) {
    google::protobuf::Any& detail = *proto.add_details();
    detail.set_type_url(std::string(type_url));
    detail.set_value(std::string(payload));
  });
  return proto;
}

absl::Status InvalidField(const std::string& field, const std::string& problem) {
  return Refusal(v1::ERROR_REASON_INVALID_FIELD, field + " " + problem, {{"field", field}});
}

absl::Status RequestIdReused() {
  return Refusal(v1::ERROR_REASON_REQUEST_ID_REUSED,
                 "this request_id was used for a different request");
}

absl::Status NotSaved(const absl::Status& cause) {
  return Refusal(v1::ERROR_REASON_NOT_SAVED,
                 "nothing has changed: " + std::string(cause.message()));
}

absl::Status WriteQueueFull() {
  return NotSaved(absl::UnavailableError("too many changes are waiting for the disk"));
}

absl::Status WithRetryDelay(absl::Status status, std::chrono::milliseconds delay) {
  google::rpc::RetryInfo info;
  *info.mutable_retry_delay() =
      google::protobuf::util::TimeUtil::MillisecondsToDuration(delay.count());
  Attach(info, status);
  return status;
}

}  // namespace belfry::codec
