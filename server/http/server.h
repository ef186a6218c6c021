#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <string>

namespace belfry::http {

// The HTTP port, for probes that do not speak gRPC: GET /healthz is 200 while the shard serves, and
// 503 otherwise. It has a thread of its own and reaches the shard only over gRPC.
class Server {
 public:
  // Takes the port, but answers nothing until Start.
  static absl::StatusOr<std::unique_ptr<Server>> Listen(const std::string& ip, uint16_t port);
  ~Server();

  void Start(const std::string& grpc_address);
  uint16_t port() const;

 private:
  struct Parts;

  Server();

  std::unique_ptr<Parts> parts_;
};

}  // namespace belfry::http
