#include "http/connect.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "http/json_transcoder.h"

namespace belfry::http {
namespace {

namespace protobuf = google::protobuf;

// A byte of flags, and four of length.
constexpr size_t kEnvelopeBytes = 5;
constexpr char kEndOfStream = 2;
constexpr size_t kMostTimeoutDigits = 10;
constexpr int kMostJsonDepth = 64;
constexpr char kByteOrderMark[] = "\xEF\xBB\xBF";  // .NET writes one unless told not to.

const protobuf::MethodDescriptor* FindMethod(const std::string& path) {
  const std::vector<std::string> parts = absl::StrSplit(path, '/');
  if (parts.size() != 3 || !parts[0].empty() || !parts[1].starts_with("belfry.v1.")) return nullptr;
  const auto* service = protobuf::DescriptorPool::generated_pool()->FindServiceByName(parts[1]);
  return service == nullptr ? nullptr : service->FindMethodByName(parts[2]);
}

std::unique_ptr<protobuf::Message> NewMessage(const protobuf::Descriptor* type) {
  return std::unique_ptr<protobuf::Message>(
      protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
}

std::string ContentType(const Invocation& invocation) {
  return absl::StrCat("application/", invocation.is_stream() ? "connect+" : "",
                      invocation.is_json ? "json" : "proto");
}

std::string MediaTypeOf(const Request& request) {
  const std::string type = request.Header("content-type");
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(type.substr(0, type.find(';'))));
}

std::string Frame(char flags, const std::string& payload) {
  std::string frame(1, flags);
  for (const int shift : {24, 16, 8, 0}) frame += static_cast<char>(payload.size() >> shift);
  return frame + payload;
}

std::string Encode(const Invocation& invocation, const std::string& binary) {
  return invocation.is_json ? TranscodeToJson(*invocation.method->output_type(), binary) : binary;
}

RpcStatus ReadHeaders(const Request& request, Invocation& invocation) {
  if (const std::string version = request.Header("connect-protocol-version");
      !version.empty() && version != "1") {
    return MakeError(Code::kInvalidArgument, "Connect-Protocol-Version must be 1");
  }
  for (const char* name : {"content-encoding", "connect-content-encoding"}) {
    if (const std::string encoding = request.Header(name);
        !encoding.empty() && encoding != "identity") {
      return MakeError(Code::kUnimplemented,
                       "requests cannot be compressed; the only encoding is identity");
    }
  }
  const std::string timeout = request.Header("connect-timeout-ms");
  if (timeout.empty()) return {};
  int64_t ms = 0;
  if (timeout.size() > kMostTimeoutDigits || !std::ranges::all_of(timeout, absl::ascii_isdigit) ||
      !absl::SimpleAtoi(timeout, &ms)) {
    return MakeError(Code::kInvalidArgument,
                     "Connect-Timeout-Ms must be a number of up to 10 digits");
  }
  invocation.timeout = std::chrono::milliseconds(ms);
  return {};
}

// Protobuf's parser limits only the depth of objects. It takes strings in single quotes too.
bool IsTooDeep(std::string_view json) {
  int depth = 0;
  char quote = 0;
  for (size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '[' || c == '{') {
      if (++depth > kMostJsonDepth) return true;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return false;
}

RpcStatus ReadMessage(std::string payload, Invocation& invocation) {
  if (invocation.is_stream()) {
    const std::string enveloped = std::move(payload);
    payload = enveloped.substr(std::min(kEnvelopeBytes, enveloped.size()));
    if (enveloped != Frame(0, payload)) {
      return MakeError(Code::kInvalidArgument,
                       "the body must be one message in an envelope: a zero byte, "
                       "its length in four bytes, big-endian, and then the message");
    }
  }
  auto message = NewMessage(invocation.method->input_type());
  const std::string complaint =
      absl::StrCat("the body is no ", message->GetTypeName(), invocation.is_json ? " in JSON" : "");
  if (!invocation.is_json) {
    if (!message->ParseFromString(payload)) return MakeError(Code::kInvalidArgument, complaint);
  } else if (IsTooDeep(payload)) {
    return MakeError(Code::kInvalidArgument, absl::StrCat("lists and objects are nested more than ",
                                                          kMostJsonDepth, " deep"));
  } else if (!payload.empty()) {
    const std::string json(absl::StripPrefix(payload, kByteOrderMark));
    if (const auto read = protobuf::util::JsonStringToMessage(json, message.get()); !read.ok()) {
      const std::string why(read.message());
      return MakeError(Code::kInvalidArgument,
                       absl::StrCat(complaint, ": ", absl::StripPrefix(why, ": ")));
    }
  }
  invocation.request = std::move(message);
  return {};
}

Response Unsupported(unsigned status, const std::string& message, Headers headers = {}) {
  Response response = Refusal(status, Code::kUnimplemented, message);
  response.headers.merge(headers);
  return response;
}

}  // namespace

std::string ServiceOf(const Request& request) {
  const protobuf::MethodDescriptor* method = FindMethod(request.path);
  return method == nullptr ? "" : method->service()->full_name();
}

std::variant<Invocation, Response> ReadInvocation(const Request& request,
                                                  const Precheck& precheck) {
  const protobuf::MethodDescriptor* method = FindMethod(request.path);
  if (method == nullptr) {
    return Unsupported(
        404, "no such page or method; a call's path is like /belfry.v1.WorldService/GetClock");
  }
  if (request.method != "POST")
    return Unsupported(405, "a call must be a POST", {{"allow", "POST"}});

  const std::string type = MediaTypeOf(request);
  Invocation invocation{.method = method, .is_json = type.ends_with("json")};
  if (type != ContentType(invocation)) {
    const std::string types = ContentType({method, true}) + ", " + ContentType({method, false});
    return Unsupported(415, "the Content-Type of " + method->name() + " must be one of: " + types,
                       {{"accept-post", types}});
  }
  RpcStatus read = precheck.refusal.value_or(ReadHeaders(request, invocation));
  if (read.code() == 0 && precheck.authorized) read = ReadMessage(request.body, invocation);
  if (read.code() == 0) return invocation;
  if (!invocation.is_stream()) return ErrorResponse(read);
  Response ended = StreamHead(invocation);
  ended.body = EndFrame(read);
  return ended;
}

Response UnaryResponse(const Invocation& invocation, const std::string& message) {
  return {200, {{"content-type", ContentType(invocation)}}, Encode(invocation, message)};
}

// The second header keeps nginx from holding messages back.
Response StreamHead(const Invocation& invocation) {
  return {200, {{"content-type", ContentType(invocation)}, {"x-accel-buffering", "no"}}};
}

std::string MessageFrame(const Invocation& invocation, const std::string& message) {
  return Frame(0, Encode(invocation, message));
}

std::string EndFrame(const RpcStatus& rpc_status) {
  return Frame(kEndOfStream, EndOfStream(rpc_status));
}

}  // namespace belfry::http
