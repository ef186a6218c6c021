#include "api/dispatch/audit_log.h"

#include <absl/container/flat_hash_map.h>
#include <google/protobuf/util/json_util.h>

#include <memory>
#include <string>
#include <utility>

#include "belfry/v1/clock.pb.h"
#include "codec/errors.h"
#include "ops/log.h"

namespace belfry::api {
namespace {

using google::protobuf::Message;

constexpr size_t kMostBytesShown = 2048;

enum class When : uint8_t {
  kAlways,
  kByNamedAdmin,   // A game's server makes these by the thousand, and they are in the event log.
  kOnClockChange,  // A game may call it every frame.
};

struct AuditRule {
  When when;
  const char* withheld = "";  // A field to redact: a secret, or a player's own words.
};

const absl::flat_hash_map<std::string, AuditRule>& AuditRules() {
  static const auto* const rules = new absl::flat_hash_map<std::string, AuditRule>{
      {"SetClock", {When::kAlways}},
      {"FollowClock", {When::kOnClockChange}},
      {"Reload", {When::kAlways}},
      {"BreakTalk", {When::kAlways, "token"}},
      {"DropWatchers", {When::kAlways}},
      {"Backup", {When::kAlways}},
      {"ExportPlayer", {When::kAlways}},
      {"ErasePlayer", {When::kAlways}},
      {"BreakTalks", {When::kByNamedAdmin}},
      {"SetFlags", {When::kByNamedAdmin}},
      {"SetAnimals", {When::kByNamedAdmin}},
      {"GiveOrder", {When::kByNamedAdmin}},
      {"CancelOrder", {When::kByNamedAdmin}},
      {"StartRaid", {When::kByNamedAdmin}},
      {"EndRaid", {When::kByNamedAdmin}},
      {"TakeControl", {When::kByNamedAdmin}},
      {"ReleaseControl", {When::kByNamedAdmin, "token"}},
      {"SpawnNpcs", {When::kByNamedAdmin}},
      {"RemoveNpcs", {When::kByNamedAdmin}},
      {"ReportInteraction", {When::kByNamedAdmin, "text"}},
  };
  return *rules;
}

std::string AsJson(const Message& request, const char* withheld) {
  const std::unique_ptr<Message> shown(request.New());
  shown->CopyFrom(request);
  if (const auto* field = shown->GetDescriptor()->FindFieldByName(withheld)) {
    shown->GetReflection()->ClearField(shown.get(), field);
  }
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string json;
  const size_t bytes = shown->ByteSizeLong();
  if (bytes <= kMostBytesShown && MessageToJsonString(*shown, &json, options).ok()) return json;
  return R"({"bytes_not_shown":)" + std::to_string(bytes) + "}";
}

}  // namespace

void AuditLog::Record(const Call& call, const absl::Status& outcome, const Message* response) {
  if (call.is_by_player()) return;
  const std::string& method = call.method.name();
  const auto found = AuditRules().find(method);
  if (found == AuditRules().end()) return;
  const auto [when, withheld] = found->second;
  const access::Claims& caller = *call.caller;
  if (when == When::kByNamedAdmin &&
      (caller.role != access::Role::kAdmin || caller.subject.empty()))
    return;
  if (when == When::kOnClockChange && !HasClockChanged(response)) return;
  ops::Audit({.action = method,
              .role = NameOf(caller.role),
              .subject = caller.subject,
              .peer = call.Peer(),
              .outcome = codec::ReasonOf(outcome),
              .request_json = AsJson(*call.request, withheld)});
}

bool AuditLog::HasClockChanged(const Message* follow_response) {
  const auto* response =
      google::protobuf::DynamicCastToGenerated<v1::FollowClockResponse>(follow_response);
  if (response == nullptr || response->stale()) return false;
  const v1::Clock& clock = response->clock();
  const std::tuple now(clock.generation(), clock.paused(), clock.following());
  return std::exchange(followed_, now) != now;
}

}  // namespace belfry::api
