#pragma once

#include <grpcpp/channel.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "belfry/v1/admin_service.grpc.pb.h"
#include "belfry/v1/director_service.grpc.pb.h"
#include "belfry/v1/world_service.grpc.pb.h"
#include "bench/players.h"
#include "system/program.h"

namespace belfry::bench {

using AdminStub = v1::AdminService::Stub;
using DirectorStub = v1::DirectorService::Stub;
using WorldStub = v1::WorldService::Stub;

// Makes a call and waits for it. It must succeed.
template <typename Stub, typename Request, typename Response>
Response Ask(Stub& stub,
             grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
             const Request& request) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(5));
  Response response;
  const grpc::Status status = (stub.*method)(&context, request, &response);
  Check(status.ok(), request.GetTypeName() + " failed: " + status.error_message());
  return response;
}

uint16_t PortOf(const std::string& address);

// `belfry serve` in a process of its own, with a new database. Its clock starts paused.
class Server {
 public:
  explicit Server(std::filesystem::path world, test::Arguments flags = {},
                  const Credentials* secrets = nullptr, Protocol of_players = Protocol::kGrpc);

  // Both return the seconds that they took.
  double Start();
  double Stop(int signal);

  pid_t pid() const { return program_->pid(); }
  Endpoint endpoint() const;
  const std::string& address() const { return address_; }  // For gRPC.
  std::filesystem::path database() const { return folder_.path() / "shard.db"; }
  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

  void Step(GameTime time, v1::Step step);
  void SetRain(bool on);
  void Reload();
  GameTime Pause();
  ClockReading Resume();

  // Jumps to well before `time` and runs to it, so that everyone is where a day would leave them.
  void LeadUpTo(GameTime time);

  // In order of id.
  void ForEachNpc(const std::function<void(const v1::Npc&)>& visit);

  // Pauses the clock, and compares each sampled player's view with what the admin calls list.
  void CheckViews(Players& players);

 private:
  v1::Clock SetClock(const v1::SetClockRequest& request);

  std::filesystem::path world_;
  test::Arguments flags_;
  const Credentials* secrets_;
  Protocol protocol_;
  test::ScratchFolder folder_;
  std::unique_ptr<test::Program> program_;
  std::string address_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace belfry::bench
