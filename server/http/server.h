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
  // Binds the port, but accepts no connection until Start.
  static absl::StatusOr<std::unique_ptr<Server>> Listen(const std::string& ip, uint16_t port,
                                                        Settings settings);

  // Stop the shard first: this drains calls in flight for up to a second.
  ~Server();

  void Start(const std::string& grpc_address);

  // Instead of Start: serves only probes and /metrics, without authentication.
  void StartMonitoringOnly();

  uint16_t port() const;

 private:
  struct Impl;

  Server();

  std::unique_ptr<Impl> impl_;
};

}  // namespace belfry::http
