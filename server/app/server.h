#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "api/shard_runner.h"
#include "http/server.h"
#include "rpc/server.h"

namespace belfry::app {

struct ServerOptions {
  rpc::Address address;
  api::Policy policy;
  http::Server* http = nullptr;  // Started and stopped with the shard, which it must outlive.

  // What the world's directory says. If the first is empty, it has `address`.
  std::string advertised;
  std::string advertised_http;
};

// A running shard with its ports, started and stopped in the right order.
class Server {
 public:
  // The port is taken before the database is opened, so that a failure there touches no file.
  static absl::StatusOr<std::unique_ptr<Server>> Start(
      const std::shared_ptr<const content::World>& world, engine::Options options,
      const ServerOptions& serving);

  // Stops, if Stop was not called.
  ~Server();

  // These three must not be called after Stop. The first two are as in rpc::Server and
  // api::ShardRunner.
  const rpc::Address& address() const { return grpc_->address(); }
  void Reload(const std::string& cause) { runner_->Reload(cause); }

  // Fails its readiness probe from now on, and yet goes on serving.
  void Drain() { SetReady(false); }

  // A graceful shutdown: refuses new calls, saves, and then gives clients a second to take their
  // last messages. Returns the outcome of the save.
  absl::Status Stop();

 private:
  explicit Server(const api::Policy& policy)
      : runner_(std::make_unique<api::ShardRunner>(policy)) {}

  void SetReady(bool ready);

  std::unique_ptr<api::ShardRunner> runner_;
  std::unique_ptr<rpc::Server> grpc_;
  http::Server* http_ = nullptr;
};

}  // namespace belfry::app
