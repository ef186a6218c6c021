#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <functional>
#include <memory>
#include <utility>

#include "access/certificate.h"

namespace belfry::http {

// The server's TLS context, cached until the certificate changes.
class TlsContext {
 public:
  boost::asio::ssl::context& For(const std::shared_ptr<const access::Certificate>& certificate);

 private:
  std::shared_ptr<const access::Certificate> certificate_;
  std::unique_ptr<boost::asio::ssl::context> context_;
};

// A TCP socket with optional TLS, usable as an Asio or Beast stream.
class Transport {
 public:
  using Socket = boost::asio::ip::tcp::socket;
  using executor_type = Socket::executor_type;  // NOLINT(readability-identifier-naming)

  explicit Transport(Socket socket) : socket_(std::move(socket)) {}

  Socket& socket() { return socket_; }
  executor_type get_executor() { return socket_.get_executor(); }

  // Starts the TLS handshake; all later I/O is encrypted. `context` need not outlive the call.
  void StartTls(boost::asio::ssl::context& context,
                std::function<void(boost::system::error_code)> done);

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    if (tls_ != nullptr) return tls_->async_read_some(buffers, std::forward<Handler>(handler));
    socket_.async_read_some(buffers, std::forward<Handler>(handler));
  }

  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    if (tls_ != nullptr) return tls_->async_write_some(buffers, std::forward<Handler>(handler));
    socket_.async_write_some(buffers, std::forward<Handler>(handler));
  }

 private:
  Socket socket_;
  std::unique_ptr<boost::asio::ssl::stream<Socket&>> tls_;
};

}  // namespace belfry::http
