#pragma once

#include <absl/status/statusor.h>

#include <memory>

#include "content/world.h"
#include "rpc/address.h"
#include "shard/options.h"

namespace belfry::rpc {

// A shard at work: its threads, and the gRPC port in front of it, with health and reflection.
class Server {
 public:
  // The port is taken before the database is opened, so that a failure there touches no file.
  static absl::StatusOr<std::unique_ptr<Server>> Start(
      const std::shared_ptr<const content::World>& world, shard::Options options, Address address);

  // Stops, if Stop was not called.
  ~Server();

  // With the port that it really got.
  const Address& address() const;

  // Has the shard reload its content and log the outcome. It returns at once, on any thread.
  void Reload();

  // Refuses new calls, saves, and then gives clients a second to take their last messages. Returns
  // the outcome of the save.
  absl::Status Stop();

 private:
  struct Parts;

  Server();
  absl::Status Listen();

  std::unique_ptr<Parts> parts_;
};

}  // namespace belfry::rpc
