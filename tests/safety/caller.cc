#include "safety/caller.h"

#include <absl/strings/str_replace.h>
#include <curl/curl.h>
#include <google/protobuf/text_format.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <stdexcept>
#include <utility>

#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "grpc/health/v1/health.pb.h"

namespace belfry::test {
namespace {

namespace protobuf = google::protobuf;

constexpr std::chrono::seconds kPatience{90};

Answer AnswerOf(const grpc::Status& status) {
  Answer answer{.code = status.error_code(),
                .reason = status.ok() ? "OK" : "",
                .message = status.error_message()};
  google::rpc::Status details;
  details.ParseFromString(status.error_details());
  for (const protobuf::Any& detail : details.details()) {
    if (google::rpc::ErrorInfo info; detail.UnpackTo(&info)) {
      answer.reason = info.reason();
      answer.field = (*info.mutable_metadata())["field"];
    }
  }
  return answer;
}

struct Download {
  std::string body;
  bool whole;
};

size_t Gather(const char* bytes, size_t /*size*/, size_t count, Download* download) {
  download->body.append(bytes, count);
  return download->whole ? count : 0;
}

}  // namespace

const protobuf::MethodDescriptor& MethodNamed(const std::string& method) {
  const auto* found = protobuf::DescriptorPool::generated_pool()->FindMethodByName(
      "belfry.v1." + absl::StrReplaceAll(method, {{"/", "."}}));
  if (found == nullptr) throw std::invalid_argument("no method " + method);
  return *found;
}

std::unique_ptr<protobuf::Message> RequestOf(const std::string& method, const std::string& text) {
  std::unique_ptr<protobuf::Message> request(protobuf::MessageFactory::generated_factory()
                                                 ->GetPrototype(MethodNamed(method).input_type())
                                                 ->New());
  if (!protobuf::TextFormat::ParseFromString(text, request.get()))
    throw std::invalid_argument("no request of " + method + ": " + text);
  return request;
}

struct RawCall::State {
  bool Await() {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  }

  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
};

RawCall::RawCall(const std::shared_ptr<grpc::Channel>& channel, const std::string& path,
                 const std::string& request_bytes, const std::string& token)
    : state_(std::make_unique<State>()) {
  state_->context.set_deadline(std::chrono::system_clock::now() + kPatience);
  if (!token.empty()) state_->context.AddMetadata("authorization", "Bearer " + token);
  state_->stream = grpc::GenericStub(channel).PrepareCall(&state_->context, path, &state_->queue);
  state_->stream->StartCall(this);
  if (!state_->Await()) return;
  const grpc::Slice slice(request_bytes);
  state_->stream->WriteLast({&slice, 1}, {}, this);
  state_->Await();
}

RawCall::~RawCall() { state_->context.TryCancel(); }

std::optional<std::string> RawCall::Read() {
  grpc::ByteBuffer buffer;
  state_->stream->Read(&buffer, this);
  if (!state_->Await()) return std::nullopt;
  grpc::Slice slice;
  return buffer.DumpToSingleSlice(&slice).ok() ? std::string(slice.begin(), slice.end()) : "";
}

Answer RawCall::ReadToEnd() {
  while (Read()) continue;
  grpc::Status status;
  state_->stream->Finish(&status, this);
  state_->Await();
  return AnswerOf(status);
}

Caller::Caller(const std::string& address, const std::string& trusted_pem, std::string token)
    : token_(std::move(token)) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);  // So that a reader's window stays small.
  channel_ = CreateCustomChannel(address,
                                 trusted_pem.empty() ? grpc::InsecureChannelCredentials()
                                                     : grpc::SslCredentials({trusted_pem}),
                                 arguments);
}

std::unique_ptr<RawCall> Caller::Open(const std::string& method, const std::string& request) const {
  return std::make_unique<RawCall>(channel_, "/belfry.v1." + method,
                                   RequestOf(method, request)->SerializeAsString(), token_);
}

Answer Caller::Ask(const std::string& method, const protobuf::Message& request) const {
  return RawCall(channel_, "/belfry.v1." + method, request.SerializeAsString(), token_)
      .FirstAnswer();
}

std::string Caller::Health(const std::string& name) const {
  using Response = grpc::health::v1::HealthCheckResponse;
  grpc::health::v1::HealthCheckRequest request;
  request.set_service(name);
  RawCall call(channel_, "/grpc.health.v1.Health/Check", request.SerializeAsString(), token_);
  return Response::ServingStatus_Name(call.ReadAs<Response>().status());
}

HttpAnswer Fetch(const HttpRequest& request) {
  CURL* curl = curl_easy_init();
  curl_slist* headers = curl_slist_append(nullptr, ("Content-Type: " + request.type).c_str());
  if (!request.token.empty())
    headers = curl_slist_append(headers, ("Authorization: Bearer " + request.token).c_str());
  Download download{.whole = request.whole};
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, kPatience.count());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Gather);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &download);
  if (!request.trusted_file.empty())
    curl_easy_setopt(curl, CURLOPT_CAINFO, request.trusted_file.c_str());
  if (request.body) {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, std::ssize(*request.body));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body->data());
  }
  curl_easy_perform(curl);
  HttpAnswer answer{.body = download.body};
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer.status);
  curl_slist_free_all(headers);
  curl_easy_cleanup(curl);
  return answer;
}

double MetricIn(const std::string& text, const std::string& series) {
  const size_t line = text.find("\n" + series + " ");
  return line == std::string::npos ? -1 : std::stod(text.substr(line + series.size() + 2));
}

}  // namespace belfry::test
