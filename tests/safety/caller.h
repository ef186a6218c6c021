#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <memory>
#include <optional>
#include <string>

namespace grpc {
class Channel;
}

// Clients without the SDK, which send whatever they are given. A method is named as in
// "WorldService/GetClock", and messages are in protobuf's text format.
namespace belfry::test {

struct Answer {
  int code = 0;
  std::string reason;  // Its ErrorInfo's, or "OK", or empty.
  std::string field;
  std::string message;
};

const google::protobuf::MethodDescriptor& MethodNamed(const std::string& method);
std::unique_ptr<google::protobuf::Message> RequestOf(const std::string& method,
                                                     const std::string& text);

// A call or a stream, which is cancelled with this object.
class RawCall {
 public:
  RawCall(const std::shared_ptr<grpc::Channel>& channel, const std::string& path,
          const std::string& request_bytes, const std::string& token);
  ~RawCall();

  // Unset at the end.
  std::optional<std::string> Read();

  template <typename Message>
  Message ReadAs() {
    Message message;
    message.ParseFromString(Read().value_or(""));
    return message;
  }

  Answer ReadToEnd();

  // "OK" as soon as a message has come.
  Answer FirstAnswer() { return Read() ? Answer{.reason = "OK"} : ReadToEnd(); }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// With a connection of its own. It has TLS if there is a certificate to trust.
class Caller {
 public:
  Caller(const std::string& address, const std::string& trusted_pem, std::string token);

  std::unique_ptr<RawCall> Open(const std::string& method, const std::string& request = "") const;
  Answer Ask(const std::string& method, const std::string& request = "") const {
    return Open(method, request)->FirstAnswer();
  }
  Answer Ask(const std::string& method, const google::protobuf::Message& request) const;

  // "SERVING", or another of the health service's words.
  std::string Health(const std::string& name) const;

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

 private:
  std::shared_ptr<grpc::Channel> channel_;
  std::string token_;
};

struct HttpRequest {
  std::string url;
  std::string trusted_file;
  std::string token;
  std::optional<std::string> body;  // With one, it is a POST.
  std::string type = "application/json";
  bool whole = true;  // Or it hangs up after the first piece of the body.
};

struct HttpAnswer {
  long status = 0;  // NOLINT(google-runtime-int): libcurl's type. It is 0 if there was no answer.
  std::string body;
};

HttpAnswer Fetch(const HttpRequest& request);

// The value of the line of Prometheus's text that starts with `series`. -1 if there is none.
double MetricIn(const std::string& text, const std::string& series);

}  // namespace belfry::test
