#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <string>

#include "http/settings.h"

namespace belfry::http {

// The HTTP port: every call by the Connect protocol, the inspector, probes and metrics. It has a
// thread of its own and reaches the shard only over gRPC.
class Server {
 public:
  // Takes the port, but answers nothing until Start.
  static absl::StatusOr<std::unique_ptr<Server>> Listen(const std::string& ip, uint16_t port,
                                                        Settings settings);

  // Stop the shard first: this gives the ends of its calls up to a second to be passed on.
  ~Server();

  void Start(const std::string& grpc_address);

  // In place of that: it answers only probes and /metrics, and asks for no token.
  void StartForMonitors();

  uint16_t port() const;

 private:
  struct Parts;

  Server();

  std::unique_ptr<Parts> parts_;
};

}  // namespace belfry::http
