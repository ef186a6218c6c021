#include "rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <future>
#include <mutex>
#include <utility>

#include "rpc/gate.h"
#include "rpc/services.h"

namespace belfry::rpc {
namespace {

constexpr std::chrono::seconds kDrainTime{1};

// A peer that vanishes is noticed after about 40 s. Clients may ping as often as every 5 s.
constexpr int kPingAfterMs = 20'000;
constexpr int kPingTimeoutMs = 20'000;
constexpr int kFastestClientPingMs = 5'000;

void EnableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
}

}  // namespace

struct Server::Parts {
  Address address;
  Gate gate;
  shard::Loop disk;
  shard::Loop reader;
  std::vector<std::unique_ptr<grpc::Service>> services = MakeServices(gate);
  std::unique_ptr<grpc::Server> grpc;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    const std::shared_ptr<const content::World>& world, shard::Options options, Address address) {
  std::unique_ptr<Server> server(new Server);
  Parts& parts = *server->parts_;
  parts.address = std::move(address);
  if (absl::Status listening = server->Listen(); !listening.ok()) return listening;

  // Calls that come in meanwhile wait on the loop.
  auto shard =
      shard::Shard::Open(world, std::move(options), {parts.gate.loop, parts.disk, parts.reader});
  absl::Status opened = shard.status();
  if (opened.ok()) {
    parts.gate.shard = *std::move(shard);
    parts.gate.loop.Every(shard::kFlushPeriod, [&parts] { parts.gate.shard->Tick(); });
  }
  parts.disk.Start();
  parts.reader.Start();
  parts.gate.loop.Start();
  if (!opened.ok()) return opened;

  grpc::HealthCheckServiceInterface& health = *parts.grpc->GetHealthCheckService();
  for (const char* service :
       {"", "belfry.v1.WorldService", "belfry.v1.DirectorService", "belfry.v1.AdminService"}) {
    health.SetServingStatus(service, true);
  }
  return server;
}

Server::Server() : parts_(std::make_unique<Parts>()) {}

Server::~Server() { Stop().IgnoreError(); }

const Address& Server::address() const { return parts_->address; }

void Server::Reload() {
  Gate& gate = parts_->gate;
  gate.loop.Post([&gate] {
    if (gate.Admit().ok()) gate.shard->Reload({}, [](const auto& /*outcome*/) {});
  });
}

absl::Status Server::Stop() {
  if (parts_->grpc == nullptr) return absl::OkStatus();
  parts_->grpc->GetHealthCheckService()->Shutdown();
  Gate& gate = parts_->gate;
  absl::Status saved;
  std::promise<absl::Status> saving;
  if (gate.shard != nullptr) {
    gate.loop.Post(
        [&] { gate.shard->Stop([&](const absl::Status& status) { saving.set_value(status); }); });
    saved = saving.get_future().get();
  }
  // The loop runs on through this, to finish the streams that it cancels.
  parts_->grpc->Shutdown(std::chrono::system_clock::now() + kDrainTime);
  parts_->grpc.reset();
  parts_->reader.Stop();
  gate.loop.Stop();
  parts_->disk.Stop();
  gate.shard.reset();
  return saved;
}

absl::Status Server::Listen() {
  Address& address = parts_->address;
  if (absl::Status free = CheckFree(address); !free.ok()) return free;
  static std::once_flag once;
  std::call_once(once, EnableHealthAndReflection);

  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(address.ToString(), grpc::InsecureServerCredentials(), &port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or two shards could share the port.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingAfterMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kFastestClientPingMs);
  for (const auto& service : parts_->services) builder.RegisterService(service.get());
  parts_->grpc = builder.BuildAndStart();
  if (parts_->grpc == nullptr) {
    return absl::UnavailableError("cannot listen on " + address.ToString());
  }
  parts_->grpc->GetHealthCheckService()->SetServingStatus(false);
  address.port = static_cast<uint16_t>(port);
  return absl::OkStatus();
}

}  // namespace belfry::rpc
