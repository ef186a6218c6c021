#pragma once

#include <google/protobuf/message.h>

#include <string>

#include "access/secrets.h"

namespace grpc {
class ServerContextBase;
}

namespace belfry::rpc {

// One call or stream, for as long as gRPC keeps its context and request.
struct Call {
  const grpc::ServerContextBase* context = nullptr;
  const google::protobuf::Message* request = nullptr;
  access::Caller caller;  // Null until its token has been read.

  bool is_by_player() const { return caller->role == access::Role::kPlayer; }

  // Such as "GetClock".
  std::string Method() const;

  // Empty if there is none.
  std::string Header(const char* name) const;

  // The client's IP address and port, for a call by HTTP too.
  std::string Peer() const;
};

}  // namespace belfry::rpc
