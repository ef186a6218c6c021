#pragma once

#include <array>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <map>
#include <memory>
#include <string>

#include "bench/connections/connection.h"

struct nghttp2_session;

namespace belfry::bench {

// It speaks HTTP/2 through nghttp2, which costs a fraction of what gRPC's client does, and so
// leaves the cores to the server that is being measured.
class GrpcConnection : public Connection {
 public:
  // With a token it speaks TLS.
  GrpcConnection(boost::asio::io_context& context, uint16_t port, const std::string& token);

  void Call(const std::string& method, const google::protobuf::Message& request,
            Listener listener) override;

 private:
  struct Stream {
    Listener listener;
    std::string unsent;
    std::string received;
    int status = -1;
  };
  struct Callbacks;

  void Secure();
  void Send();
  void Receive();

  boost::asio::ip::tcp::socket socket_;
  std::unique_ptr<boost::asio::ssl::stream<boost::asio::ip::tcp::socket&>> tls_;
  std::string authorization_;
  std::unique_ptr<nghttp2_session, void (*)(nghttp2_session*)> session_;
  std::map<int32_t, Stream> streams_;
  std::array<uint8_t, 16'384> buffer_{};
};

}  // namespace belfry::bench
