#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "content/world.h"
#include "rpc/front.h"
#include "shard/options.h"

namespace belfry::rpc {

// A shard at work: its threads, and the gRPC port in front of it, with health and reflection.
class Server {
 public:
  // The port is taken before the database is opened, so that a failure there touches no file.
  static absl::StatusOr<std::unique_ptr<Server>> Start(
      const std::shared_ptr<const content::World>& world, shard::Options options, Front front);

  // Stops, if Stop was not called.
  ~Server();

  // With the port that it really got.
  const Address& address() const;

  // Where the HTTP port, which has TLS of its own, makes its calls. They need a token like any
  // other.
  const std::string& bridge_address() const;

  // Has the shard reload its content and log the outcome, with `cause` in the audit line. It
  // returns at once, on any thread.
  void Reload(const std::string& cause);

  // Says from now on that it is not ready, and yet goes on serving.
  void Drain();

  // Refuses new calls, saves, and then gives clients a second to take their last messages. Returns
  // the outcome of the save.
  absl::Status Stop();

 private:
  struct Parts;

  explicit Server(Front front);
  absl::Status Listen();

  std::unique_ptr<Parts> parts_;
};

}  // namespace belfry::rpc
