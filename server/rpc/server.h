#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "rpc/address.h"

namespace belfry::api {
class Dispatcher;
}

namespace belfry::rpc {

// The gRPC port: a transport in front of an api::Dispatcher, with gRPC's health and reflection.
class Server {
 public:
  // `dispatcher` must outlive it.
  static absl::StatusOr<std::unique_ptr<Server>> Listen(const Address& address,
                                                        api::Dispatcher& dispatcher);

  // Gives clients a second to take their last messages, and then cancels their calls. The shard's
  // loop must be running, to finish those.
  ~Server();

  // With the port that it really got.
  const Address& address() const;

  // The health service follows the shard's by itself, four times a second. This makes it do so now.
  void UpdateHealth();

 private:
  struct Parts;

  explicit Server(api::Dispatcher& dispatcher);

  std::unique_ptr<Parts> parts_;
};

// Sends gRPC's own log lines to ops/log.h.
void CaptureGrpcLog();

}  // namespace belfry::rpc
