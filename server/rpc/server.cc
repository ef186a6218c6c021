#include "rpc/server.h"

#include <google/protobuf/message.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <array>
#include <future>
#include <mutex>
#include <utility>

#include "grpc/health/v1/health.pb.h"
#include "ops/log.h"
#include "rpc/gateway.h"
#include "rpc/health.h"
#include "rpc/listening.h"
#include "shard/secret.h"

namespace belfry::rpc {
namespace {

constexpr std::chrono::seconds kLastWordsTime{1};
constexpr std::chrono::milliseconds kPulse{250};

void EnableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  // gRPC serves it without its descriptor, which reflection needs.
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
}

}  // namespace

struct Server::Parts {
  explicit Parts(Front front) : address(front.address), gate(std::move(front)) {}

  v1::ShardInfo Listing() const {
    v1::ShardInfo self;
    self.set_address(gate.front.advertised.empty() ? address.ForOthers() : gate.front.advertised);
    self.set_http_url(gate.front.advertised_http);
    return self;
  }

  Address address;
  std::string bridge_address;
  Gate gate;
  ops::Instruments& instruments = *gate.front.instruments;
  shard::Loop disk;
  shard::Loop reader;
  shard::Loop monitor;  // It tells of the others when they are stuck.
  std::array<std::unique_ptr<Gateway>, 3> gateways = {
      NewWorldService(gate), NewDirectorService(gate), NewAdminService(gate)};
  std::shared_ptr<grpc::ServerCredentials> credentials = CredentialsOf(*gate.front.secrets);
  std::unique_ptr<grpc::Server> grpc;
  std::unique_ptr<Health> health;
  std::shared_ptr<shard::Commons> commons;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    const std::shared_ptr<const content::World>& world, shard::Options options, Front front) {
  std::unique_ptr<Server> server(new Server(std::move(front)));
  Parts& parts = *server->parts_;
  if (absl::Status listening = server->Listen(); !listening.ok()) return listening;

  parts.commons = options.commons;
  options.on_commit = [&parts](auto time) { parts.instruments.metrics.ObserveCommit(time); };
  // Calls that come in meanwhile wait on the loop.
  auto shard =
      shard::Shard::Open(world, std::move(options), {parts.gate.loop, parts.disk, parts.reader});
  absl::Status opened = shard.ok() ? (*shard)->Join(parts.Listing()) : shard.status();
  if (opened.ok()) {
    parts.gate.shard = *std::move(shard);
    parts.gate.loop.Every(shard::kFlushPeriod, [&parts] { parts.gate.Tick(); });
    parts.disk.Every(kPulse, [&parts] { parts.instruments.vitals.OnDiskTurn(); });
  }
  parts.disk.Start();
  parts.reader.Start();
  parts.gate.loop.Start();
  if (!opened.ok()) return opened;

  parts.instruments.vitals.set_open(true);
  parts.health->Update();
  parts.monitor.Every(kPulse, [&parts] { parts.health->Update(); });
  parts.monitor.Start();
  return server;
}

Server::Server(Front front) : parts_(std::make_unique<Parts>(std::move(front))) {}

Server::~Server() { Stop().IgnoreError(); }

const Address& Server::address() const { return parts_->address; }

const std::string& Server::bridge_address() const { return parts_->bridge_address; }

void Server::Reload(const std::string& cause) {
  parts_->gate.loop.Post([&shard = *parts_->gate.shard, cause] {
    if (!shard.Admit().ok()) return;
    shard.Reload({}, [cause](const auto& outcome) {
      ops::Audit({.action = "Reload",
                  .role = "host",
                  .subject = cause,
                  .outcome = shard::ReasonOf(outcome.status()),
                  .request_json = "{}"});
    });
  });
}

void Server::Drain() {
  parts_->instruments.vitals.set_open(false);
  parts_->health->Update();
}

absl::Status Server::Stop() {
  if (parts_->grpc == nullptr) return absl::OkStatus();
  Drain();
  Gate& gate = parts_->gate;
  absl::Status saved;
  std::promise<absl::Status> saving;
  if (gate.shard != nullptr) {
    gate.loop.Post(
        [&] { gate.shard->Stop([&](const absl::Status& status) { saving.set_value(status); }); });
    saved = saving.get_future().get();
  }
  if (parts_->commons != nullptr) parts_->commons->Leave();
  parts_->monitor.Stop();
  parts_->grpc->GetHealthCheckService()->Shutdown();
  // The loop runs on through this, to finish the streams that it cancels.
  parts_->grpc->Shutdown(std::chrono::system_clock::now() + kLastWordsTime);
  gate.sender.Stop();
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
  ListenAt(address.ToString(), parts_->credentials, builder, port);
  if (parts_->gate.front.bridged) {
    parts_->bridge_address = "unix-abstract:belfry-" + shard::NewSecret();
    builder.AddListeningPort(parts_->bridge_address, grpc::InsecureServerCredentials());
  }
  for (const auto& gateway : parts_->gateways) builder.RegisterService(&gateway->service());
  parts_->gate.sender.Start(builder);
  parts_->grpc = builder.BuildAndStart();
  if (parts_->grpc == nullptr) {
    return absl::UnavailableError("cannot listen on " + address.ToString());
  }
  parts_->health =
      std::make_unique<Health>(*parts_->grpc->GetHealthCheckService(), parts_->instruments.vitals);
  for (const auto& gateway : parts_->gateways) gateway->ServeStreams();
  address.port = static_cast<uint16_t>(port);
  return absl::OkStatus();
}

}  // namespace belfry::rpc
