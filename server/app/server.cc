#include "app/server.h"

#include <utility>

namespace belfry::app {

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    const std::shared_ptr<const content::World>& world, engine::Options options,
    const ServerOptions& serving) {
  std::unique_ptr<Server> server(new Server(serving.policy));
  auto grpc = rpc::Server::Listen(serving.address, server->runner_->dispatcher());
  if (!grpc.ok()) return grpc.status();
  server->grpc_ = *std::move(grpc);

  v1::ShardInfo self;
  self.set_address(serving.advertised.empty() ? server->address().ForOthers() : serving.advertised);
  self.set_http_url(serving.advertised_http);
  if (absl::Status started = server->runner_->Start(world, std::move(options), self); !started.ok())
    return started;
  server->SetReady(true);
  server->http_ = serving.http;
  if (serving.http != nullptr) serving.http->Start(server->runner_->dispatcher());
  return server;
}

Server::~Server() { Stop().IgnoreError(); }

absl::Status Server::Stop() {
  if (grpc_ == nullptr) return absl::OkStatus();
  Drain();
  absl::Status saved = runner_->Stop();
  grpc_.reset();
  if (http_ != nullptr) http_->Stop();
  runner_.reset();
  return saved;
}

void Server::SetReady(bool ready) {
  runner_->dispatcher().policy().telemetry->health_state.set_serving(ready);
  grpc_->UpdateHealth();
}

}  // namespace belfry::app
