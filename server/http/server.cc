#include "http/server.h"

#include <pthread.h>

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/steady_timer.hpp>
#include <thread>
#include <utility>

#include "http/connection.h"

namespace belfry::http {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kPauseAfterFailedAccept{100};
constexpr std::chrono::seconds kDrainTime{1};
constexpr std::chrono::milliseconds kDrainPoll{5};

}  // namespace

struct Server::Impl {
  SharedState shared;
  asio::io_context context{1};
  tcp::acceptor acceptor{context};
  asio::steady_timer pause{context};
  std::thread thread;

  void Run() {
    Accept();
    thread = std::thread([this] { context.run(); });
    pthread_setname_np(thread.native_handle(), "http");
  }

  void Accept() {
    acceptor.async_accept([this](error_code error, tcp::socket socket) {
      if (!error) ServeConnection(std::move(socket), shared);
      // Out of file descriptors, accepting again at once would spin.
      pause.expires_after(error ? kPauseAfterFailedAccept : std::chrono::milliseconds(0));
      pause.async_wait([this](error_code) { Accept(); });
    });
  }
};

absl::StatusOr<std::unique_ptr<Server>> Server::Listen(const std::string& ip, uint16_t port,
                                                       Settings settings) {
  std::unique_ptr<Server> server(new Server);
  Impl& impl = *server->impl_;
  impl.shared.settings = std::move(settings);
  try {
    const tcp::endpoint endpoint(asio::ip::make_address(ip), port);
    impl.acceptor.open(endpoint.protocol());
    impl.acceptor.set_option(tcp::acceptor::reuse_address(true));
    // So that [::] takes IPv4 too, whatever the system's default.
    if (endpoint.address().is_v6()) impl.acceptor.set_option(asio::ip::v6_only(false));
    impl.acceptor.bind(endpoint);
    impl.acceptor.listen();
  } catch (const boost::system::system_error& error) {
    return absl::UnavailableError("cannot listen for HTTP on " + ip + ":" + std::to_string(port) +
                                  ": " + error.code().message());
  }
  return server;
}

Server::Server() : impl_(std::make_unique<Impl>()) {}

Server::~Server() {
  Stop();
  impl_->shared.calls.reset();  // Its connections have sockets of the context.
}

void Server::Start(api::Dispatcher& dispatcher) {
  impl_->shared.calls = std::make_unique<ShardCalls>(dispatcher, impl_->context);
  impl_->Run();
}

void Server::Stop() {
  if (!impl_->thread.joinable()) return;
  const Clock::time_point give_up = Clock::now() + kDrainTime;
  const ShardCalls* calls = impl_->shared.calls.get();
  while (calls != nullptr && !calls->idle() && Clock::now() < give_up)
    std::this_thread::sleep_for(kDrainPoll);
  impl_->context.stop();
  impl_->thread.join();
}

void Server::StartMonitoringOnly() { impl_->Run(); }

uint16_t Server::port() const { return impl_->acceptor.local_endpoint().port(); }

}  // namespace belfry::http
