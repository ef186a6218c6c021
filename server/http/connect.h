#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <variant>

#include "http/fault.h"
#include "http/message.h"

// The Connect protocol, for any unary or server-streaming method that the program has a descriptor
// of. Messages are in protobuf's binary form on this side of it.
namespace belfry::http {

// What a client has asked for.
struct Invocation {
  const google::protobuf::MethodDescriptor* method = nullptr;
  bool is_json = false;
  std::string message;
  std::optional<std::chrono::milliseconds> timeout;

  bool is_stream() const { return method->server_streaming(); }
  std::string path() const { return "/" + method->service()->full_name() + "/" + method->name(); }
};

// What is known of a call before its body is read.
struct Prospect {
  bool may_be_made = true;  // If not, the call has a message that no method would take.
  std::optional<Outcome> refusal;
};

// The full name of the service in a request's path, if it has one.
std::string ServiceOf(const Request& request);

// The call that a request makes, or else its refusal.
std::variant<Invocation, Response> ReadInvocation(const Request& request,
                                                  const Prospect& prospect = Prospect{true});

// The answer to a unary call, or the head of a stream with no body yet.
Response UnaryResponse(const Invocation& invocation, const std::string& message);
Response StreamHead(const Invocation& invocation);

// The pieces of a stream's body.
std::string MessageFrame(const Invocation& invocation, const std::string& message);
std::string EndFrame(const Outcome& outcome);

}  // namespace belfry::http
