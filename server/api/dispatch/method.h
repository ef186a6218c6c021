#pragma once

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <functional>
#include <memory>
#include <string>

#include "access/claims.h"

namespace belfry::api {

class Call;
class Stream;
class Subscription;
struct HandlerContext;

// Takes the outcome of a unary call, once. `response` is null unless the status is OK.
using Answer =
    std::function<void(const absl::Status& status, const google::protobuf::Message* response)>;

// One row of the method table. It has `handle` if it is unary, and `subscribe` if it streams.
struct Method {
  const std::string& name() const { return descriptor->name(); }  // Such as "GetClock".

  const google::protobuf::MethodDescriptor* descriptor = nullptr;
  const google::protobuf::Message* request_type = nullptr;
  access::Role least_role = access::Role::kAdmin;

  std::function<void(const HandlerContext&, const Call&, const Answer&)> handle;
  std::function<std::unique_ptr<Subscription>(Stream&)> subscribe;

  // `handle` runs on the transport's thread, and so even while the shard's loop is stuck. It must
  // not touch the shard.
  bool off_loop = false;
};

}  // namespace belfry::api
