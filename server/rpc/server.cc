#include "rpc/server.h"

#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <thread>

#include "api/method_table.h"
#include "grpc/health/v1/health.pb.h"
#include "ops/log.h"
#include "rpc/calls.h"
#include "rpc/health.h"
#include "rpc/listening.h"

namespace belfry::rpc {
namespace {

constexpr std::chrono::seconds kShutdownGrace{1};
constexpr std::chrono::milliseconds kHealthPeriod{250};

// They read the connections, check tokens and parse requests.
int UnaryThreads() {
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency() / 2), 2, 16);
}

void EnableHealthAndReflection() {
  grpc::EnableDefaultHealthCheckService(true);
  // gRPC serves it without its descriptor, which reflection needs.
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
}

void OnGrpcLog(gpr_log_func_args* entry) {
  if (entry->severity != GPR_LOG_SEVERITY_ERROR) return spdlog::info("gRPC: {}", entry->message);
  ops::LogForLibrary("gRPC", entry->message,
                     std::string_view(entry->message).starts_with("assertion failed"));
}

}  // namespace

struct Server::Parts {
  explicit Parts(api::Dispatcher& calls) : dispatcher(calls) {}

  void ServeEveryMethod() {
    for (const api::Method& method : api::MethodTable()) {
      const auto service = std::ranges::find(services, method.descriptor->service()->full_name(),
                                             &RawService::full_name);
      CompletionQueue& queue = method.descriptor->server_streaming() ? stream_queue : unary_queue;
      Serve(bindings.emplace_back(
          Binding{method, **service, dispatcher, queue, sender, address.ToString()}));
    }
  }

  api::Dispatcher& dispatcher;
  Address address;
  std::shared_ptr<grpc::ServerCredentials> credentials =
      CredentialsOf(*dispatcher.policy().secrets);
  std::vector<std::unique_ptr<RawService>> services = NewRawServices();
  std::deque<Binding> bindings;
  CompletionQueue unary_queue;
  CompletionQueue stream_queue;  // Apart, so that a call does not wait behind a batch of writes.
  api::StreamSender sender{dispatcher, std::bind_front(&CompletionQueue::Post, &stream_queue)};
  std::unique_ptr<grpc::Server> grpc;
  std::unique_ptr<Health> health;
  base::Loop monitor;  // Its own thread, so that it can report that the shard's are stuck.
};

absl::StatusOr<std::unique_ptr<Server>> Server::Listen(const Address& address,
                                                       api::Dispatcher& dispatcher) {
  if (absl::Status free = CheckFree(address); !free.ok()) return free;
  static std::once_flag once;
  std::call_once(once, EnableHealthAndReflection);

  std::unique_ptr<Server> server(new Server(dispatcher));
  Parts& parts = *server->parts_;
  grpc::ServerBuilder builder;
  int port = 0;
  ListenAt(address.ToString(), parts.credentials, builder, port);
  for (const auto& service : parts.services) builder.RegisterService(&service->service());
  parts.unary_queue.Start(builder, UnaryThreads(), /*polls=*/true);
  parts.stream_queue.Start(builder, 1, /*polls=*/false);
  parts.grpc = builder.BuildAndStart();
  if (parts.grpc == nullptr)
    return absl::UnavailableError("cannot listen on " + address.ToString());

  parts.address = {address.ip, static_cast<uint16_t>(port)};
  parts.health = std::make_unique<Health>(*parts.grpc->GetHealthCheckService(),
                                          dispatcher.policy().telemetry->health_state);
  parts.monitor.Every(kHealthPeriod, [&parts] { parts.health->Update(); });
  parts.monitor.Start("health");
  parts.ServeEveryMethod();
  return server;
}

Server::Server(api::Dispatcher& dispatcher) : parts_(std::make_unique<Parts>(dispatcher)) {}

// If the threads cannot be stopped, ending the process is all that is left.
Server::~Server() {  // NOLINT(bugprone-exception-escape)
  if (parts_->grpc == nullptr) return;
  parts_->monitor.Stop();
  parts_->grpc->GetHealthCheckService()->Shutdown();
  parts_->grpc->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  parts_->unary_queue.Stop();
  parts_->stream_queue.Stop();
}

const Address& Server::address() const { return parts_->address; }

void Server::UpdateHealth() { parts_->health->Update(); }

void CaptureGrpcLog() { gpr_set_log_function(OnGrpcLog); }

}  // namespace belfry::rpc
