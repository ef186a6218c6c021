#include "http/server.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>
#include <thread>
#include <utility>

#include "http/health.h"

namespace belfry::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using beast::http::status;
using beast::http::verb;
using Request = beast::http::request<beast::http::string_body>;
using Response = beast::http::response<beast::http::string_body>;

constexpr std::chrono::seconds kRequestTime{10};
constexpr std::chrono::milliseconds kPauseAfterFailedAccept{100};

std::pair<status, const char*> Route(const Request& request, const Health& health) {
  const auto path = request.target().substr(0, request.target().find('?'));
  if (path != "/healthz") return {status::not_found, "no such page; there is /healthz\n"};
  if (request.method() != verb::get && request.method() != verb::head) {
    return {status::method_not_allowed, "use GET\n"};
  }
  if (!health.IsServing()) return {status::service_unavailable, "not serving\n"};
  return {status::ok, "serving\n"};
}

// One request and its response.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, Health health)
      : stream_(std::move(socket)), health_(std::move(health)) {}

  void Read() {
    stream_.expires_after(kRequestTime);
    beast::http::async_read(stream_, buffer_, request_,
                            [self = shared_from_this()](beast::error_code error, size_t) {
                              self->Respond(error ? std::pair(status::bad_request, "bad request\n")
                                                  : Route(self->request_, self->health_));
                            });
  }

 private:
  void Respond(std::pair<status, const char*> answer) {
    response_.result(answer.first);
    response_.set(beast::http::field::content_type, "text/plain");
    response_.keep_alive(false);
    response_.body() = answer.second;
    response_.prepare_payload();
    if (request_.method() == verb::head) response_.body().clear();
    beast::http::async_write(stream_, response_,
                             [self = shared_from_this()](beast::error_code, size_t) {});
  }

  beast::tcp_stream stream_;
  Health health_;
  beast::flat_buffer buffer_;
  Request request_;
  Response response_;
};

}  // namespace

struct Server::Parts {
  asio::io_context context{1};
  tcp::acceptor acceptor{context};
  asio::steady_timer pause{context};
  std::thread thread;

  void Accept(const Health& health) {
    acceptor.async_accept([this, health](beast::error_code error, tcp::socket socket) {
      if (!error) std::make_shared<Exchange>(std::move(socket), health)->Read();
      // Out of file descriptors, accepting again at once would spin.
      pause.expires_after(error ? kPauseAfterFailedAccept : std::chrono::milliseconds(0));
      pause.async_wait([this, health](beast::error_code) { Accept(health); });
    });
  }
};

absl::StatusOr<std::unique_ptr<Server>> Server::Listen(const std::string& ip, uint16_t port) {
  std::unique_ptr<Server> server(new Server);
  Parts& parts = *server->parts_;
  try {
    parts.acceptor = tcp::acceptor(parts.context, {asio::ip::make_address(ip), port});
  } catch (const boost::system::system_error& error) {
    return absl::UnavailableError("cannot listen for HTTP on " + ip + ":" + std::to_string(port) +
                                  ": " + error.code().message());
  }
  return server;
}

Server::Server() : parts_(std::make_unique<Parts>()) {}

Server::~Server() {
  parts_->context.stop();
  if (parts_->thread.joinable()) parts_->thread.join();
}

void Server::Start(const std::string& grpc_address) {
  parts_->Accept(Health(grpc_address));
  parts_->thread = std::thread([this] { parts_->context.run(); });
}

uint16_t Server::port() const { return parts_->acceptor.local_endpoint().port(); }

}  // namespace belfry::http
