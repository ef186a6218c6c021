#include "bench/server.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <csignal>
#include <utility>

#include "bench/expected_views.h"
#include "wire.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

std::shared_ptr<grpc::ChannelCredentials> AsAdmin(const Credentials* secrets) {
  if (secrets == nullptr) return grpc::InsecureChannelCredentials();
  return CompositeChannelCredentials(
      grpc::SslCredentials({secrets->Trusted()}),
      grpc::AccessTokenCredentials(secrets->Token(access::Role::kAdmin, "bench")));
}

}  // namespace

uint16_t PortOf(const std::string& address) {
  return static_cast<uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)));
}

Server::Server(std::filesystem::path world, test::Arguments flags, const Credentials* secrets,
               Protocol of_players)
    : world_(std::move(world)), flags_(std::move(flags)), secrets_(secrets), protocol_(of_players) {
  if (protocol_ != Protocol::kGrpc) flags_.insert(flags_.end(), {"--http", "127.0.0.1:0"});
  if (secrets != nullptr) std::ranges::copy(secrets->Flags(), std::back_inserter(flags_));
  Start();
}

Endpoint Server::endpoint() const {
  if (protocol_ == Protocol::kGrpc) return {PortOf(address_), secrets_};
  const std::string log = program_->err();
  const size_t url = log.find("http://");
  return {PortOf(log.substr(url, log.find('\n', url) - url)), secrets_, protocol_};
}

double Server::Start() {
  test::Arguments arguments = {"serve",    world_,        "--db",    database(),
                               "--listen", "127.0.0.1:0", "--paused"};
  arguments.insert(arguments.end(), flags_.begin(), flags_.end());
  const RealTime began = Now();
  program_ = std::make_unique<test::Program>(arguments);
  address_ = LoggedAddress(*program_);
  grpc::ChannelArguments options;
  options.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  channel_ = grpc::CreateCustomChannel(address_, AsAdmin(secrets_), options);
  WorldStub world(channel_);
  Ask(world, &WorldStub::GetClock, v1::GetClockRequest());
  return SecondsSince(began);
}

double Server::Stop(int signal) {
  channel_.reset();
  const RealTime began = Now();
  program_->Signal(signal);
  Check(program_->Wait() == (signal == SIGKILL ? 128 + SIGKILL : 0),
        "the shard did not stop well: " + program_->err());
  return SecondsSince(began);
}

void Server::Step(GameTime time, v1::Step step) {
  v1::SetClockRequest request;
  request.set_time_ms(ToWire(time));
  request.set_step(step);
  SetClock(request);
}

void Server::SetRain(bool on) {
  v1::SetFlagsRequest request;
  *request.add_flags() = ToWire(Flag{"rain", on});
  DirectorStub director(channel_);
  Ask(director, &DirectorStub::SetFlags, request);
}

void Server::Reload() {
  AdminStub admin(channel_);
  Check(Ask(admin, &AdminStub::Reload, v1::ReloadRequest()).changed(), "a reload changed nothing");
}

GameTime Server::Pause() {
  v1::SetClockRequest request;
  request.set_paused(true);
  return TimeFromWire(SetClock(request).time_ms());
}

// A reading is dated when it is asked for, which makes events look older than they are. This keeps
// the one that errs least.
ClockReading Server::Resume() {
  v1::SetClockRequest request;
  request.set_paused(false);
  request.set_rate(kRate);
  const RealTime asked = Now();
  ClockReading best{asked, TimeFromWire(SetClock(request).time_ms())};
  WorldStub world(channel_);
  for (int i = 0; i < 20; ++i) {
    const RealTime real = Now();
    const GameTime game =
        TimeFromWire(Ask(world, &WorldStub::GetClock, v1::GetClockRequest()).clock().time_ms());
    if (game - best.game < (real - best.real) * kRate) best = {real, game};
  }
  return best;
}

void Server::LeadUpTo(GameTime time) {
  Step(time - 90min, v1::STEP_JUMP);
  Step(time, v1::STEP_RUN);
}

void Server::ForEachNpc(const std::function<void(const v1::Npc&)>& visit) {
  AdminStub admin(channel_);
  v1::ListNpcsRequest request;
  do {
    const v1::ListNpcsResponse page = Ask(admin, &AdminStub::ListNpcs, request);
    for (const v1::Npc& npc : page.npcs()) visit(npc);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
}

void Server::CheckViews(Players& players) {
  ExpectedViews expected_views(Pause(), players.Samples());
  // The list is long, and the shard drops a player who leaves its pings unanswered.
  RealTime listened = Now();
  ForEachNpc([&](const v1::Npc& npc) {
    expected_views.Add(npc);
    if (Now() < listened + 1s) return;
    players.Listen(50ms);
    listened = Now();
  });
  for (const RealTime give_up = Now() + 2min;
       Now() < give_up && !expected_views.FirstMismatch().empty();) {
    players.Listen(200ms);
  }
  Check(expected_views.FirstMismatch().empty(),
        "a view differs from the shard: " + expected_views.FirstMismatch());
}

v1::Clock Server::SetClock(const v1::SetClockRequest& request) {
  DirectorStub director(channel_);
  return Ask(director, &DirectorStub::SetClock, request).clock();
}

}  // namespace belfry::bench
