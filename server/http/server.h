#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <string>

#include "http/settings.h"

namespace belfry::api {
class Dispatcher;
}

namespace belfry::http {

// The HTTP port: every call by the Connect protocol, the inspector, probes and metrics. It has a
// thread of its own, and is a transport in front of an api::Dispatcher.
class Server {
 public:
  // Binds the port, but accepts no connection until Start.
  static absl::StatusOr<std::unique_ptr<Server>> Listen(const std::string& ip, uint16_t port,
                                                        Settings settings);

  ~Server();

  // Call Stop before `dispatcher` is destroyed, and destroy this after it.
  void Start(api::Dispatcher& dispatcher);

  // Gives the calls in flight up to a second to end, so stop the shard first.
  void Stop();

  // Instead of Start: serves only probes and /metrics, without authentication.
  void StartMonitoringOnly();

  uint16_t port() const;

 private:
  struct Impl;

  Server();

  std::unique_ptr<Impl> impl_;
};

}  // namespace belfry::http
