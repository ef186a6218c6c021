#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "http/errors.h"
#include "http/message.h"

// The Connect RPC protocol, for the methods of Belfry's services. It transcodes JSON, so callers
// see only protobuf.
namespace belfry::http {

// A decoded RPC request.
struct Invocation {
  const google::protobuf::MethodDescriptor* method = nullptr;
  bool is_json = false;
  std::shared_ptr<google::protobuf::Message> request;  // Null if it has not been parsed.
  std::optional<std::chrono::milliseconds> timeout;

  bool is_stream() const { return method->server_streaming(); }
  std::string path() const { return "/" + method->service()->full_name() + "/" + method->name(); }
};

// The result of the checks made before a request's body is parsed.
struct Precheck {
  bool authorized = true;  // If false, the body is not parsed: the shard will refuse the call.
  std::optional<RpcStatus> refusal;
};

// The full name of the service in a request's path, if it has one.
std::string ServiceOf(const Request& request);

// Decodes a request into a call, or returns the error response.
std::variant<Invocation, Response> ReadInvocation(const Request& request,
                                                  const Precheck& precheck = Precheck{true});

// The answer to a unary call, or the head of a stream with no body yet.
Response UnaryResponse(const Invocation& invocation, const std::string& message);
Response StreamHead(const Invocation& invocation);

// The pieces of a stream's body.
std::string MessageFrame(const Invocation& invocation, const std::string& message);
std::string EndFrame(const RpcStatus& rpc_status);

}  // namespace belfry::http
