#include "http/errors.h"

#include <absl/strings/escaping.h>
#include <absl/strings/strip.h>
#include <google/protobuf/util/json_util.h>
#include <json/reader.h>
#include <json/writer.h>

#include <sstream>
#include <utility>

#include "google/rpc/error_details.pb.h"

namespace belfry::http {
namespace {

struct CodeInfo {
  const char* name;
  unsigned http_status;
};

// In order of gRPC's number.
constexpr CodeInfo kCodes[] = {{"ok", 200},
                               {"canceled", 499},
                               {"unknown", 500},
                               {"invalid_argument", 400},
                               {"deadline_exceeded", 504},
                               {"not_found", 404},
                               {"already_exists", 409},
                               {"permission_denied", 403},
                               {"resource_exhausted", 429},
                               {"failed_precondition", 400},
                               {"aborted", 409},
                               {"out_of_range", 400},
                               {"unimplemented", 501},
                               {"internal", 500},
                               {"unavailable", 503},
                               {"data_loss", 500},
                               {"unauthenticated", 401}};
constexpr int kUnknown = 2;

const CodeInfo& InfoOf(int code) {
  return kCodes[code > 0 && code < std::ssize(kCodes) ? code : kUnknown];
}

// Its "debug" is for clients without protobuf.
Json::Value ToJson(const google::protobuf::Any& detail) {
  Json::Value json;
  json["type"] = detail.type_url().substr(detail.type_url().rfind('/') + 1);
  const std::string padded = absl::Base64Escape(detail.value());
  json["value"] = padded.substr(0, padded.find('='));
  if (std::string text; google::protobuf::util::MessageToJsonString(detail, &text).ok()) {
    std::istringstream(text) >> json["debug"];
    json["debug"].removeMember("@type");
  }
  return json;
}

Json::Value ToJson(const RpcStatus& error) {
  Json::Value json;
  json["code"] = InfoOf(error.code()).name;
  json["message"] = error.message();
  for (const google::protobuf::Any& detail : error.details())
    json["details"].append(ToJson(detail));
  return json;
}

std::string OnOneLine(const Json::Value& json) {
  Json::StreamWriterBuilder writer;
  writer["indentation"] = "";
  return Json::writeString(writer, json);
}

}  // namespace

RpcStatus MakeError(Code code, const std::string& message, v1::ErrorReason reason) {
  google::rpc::ErrorInfo info;
  info.set_domain("belfry");
  info.set_reason(std::string(absl::StripPrefix(v1::ErrorReason_Name(reason), "ERROR_REASON_")));
  RpcStatus error;
  error.set_code(static_cast<int32_t>(code));
  error.set_message(message);
  error.add_details()->PackFrom(info);
  return error;
}

Response ErrorResponse(const RpcStatus& error) {
  Response response{InfoOf(error.code()).http_status,
                    {{"content-type", "application/json"}},
                    OnOneLine(ToJson(error))};
  if (response.status == 401) response.headers["www-authenticate"] = "Bearer";
  for (const google::protobuf::Any& detail : error.details()) {
    if (google::rpc::RetryInfo retry; detail.UnpackTo(&retry)) {
      const google::protobuf::Duration& delay = retry.retry_delay();
      response.headers["retry-after"] =
          std::to_string(delay.seconds() + (delay.nanos() > 0 ? 1 : 0));
    }
  }
  return response;
}

Response Refusal(unsigned status, Code code, const std::string& message) {
  Response response = ErrorResponse(MakeError(code, message));
  response.status = status;
  return response;
}

std::string EndOfStream(const RpcStatus& rpc_status) {
  Json::Value end(Json::objectValue);
  if (rpc_status.code() != 0) end["error"] = ToJson(rpc_status);
  return OnOneLine(end);
}

}  // namespace belfry::http
