#pragma once

#include <memory>
#include <optional>
#include <string>

#include "access/proxy_guard.h"
#include "access/secrets.h"
#include "api/dispatch/method.h"

namespace belfry::api {

// One call or stream. A transport derives from this to say who is at the other end.
class Call {
 public:
  explicit Call(const Method& called) : method(called) {}
  virtual ~Call() = default;

  // The Authorization header. Empty if there is none.
  virtual std::string Authorization() const = 0;

  // The client's IP address and port.
  virtual std::string Peer() const = 0;

  // Unset if the transport checks for proxies by itself.
  virtual std::optional<access::Arrival> Arrival() const { return std::nullopt; }

  // Whether the client has stopped waiting, so that long work can be dropped.
  virtual bool IsCancelled() const { return false; }

  bool is_by_player() const { return caller->role == access::Role::kPlayer; }

  const Method& method;

  // Dispatcher::Receive sets these two.
  access::Caller caller;
  std::unique_ptr<google::protobuf::Message> request;
};

}  // namespace belfry::api
