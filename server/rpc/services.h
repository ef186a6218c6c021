#pragma once

#include <memory>

#include "rpc/gate.h"

namespace belfry::rpc {

// The services of belfry.v1, which pass every call through `gate`.
class Services {
 public:
  explicit Services(Gate& gate);
  ~Services();

  // Before the server is built, and after.
  void Register(grpc::ServerBuilder& builder);
  void ServeStreams();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace belfry::rpc
