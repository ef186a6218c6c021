#pragma once

#include <google/protobuf/message_lite.h>

#include <array>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct nghttp2_session;

namespace belfry::bench {

// A connection of its own to a gRPC server on this machine. It speaks HTTP/2 through nghttp2, which
// costs a fraction of what gRPC's client does, and so leaves the cores to the server that is being
// measured. If the connection fails, the io_context throws.
class GrpcConnection {
 public:
  struct Listener {
    std::function<void(std::string_view message)> on_message;
    std::function<void(int grpc_status)> on_end;
  };

  // `context` must not be run once this is destroyed. With a token it speaks TLS.
  GrpcConnection(boost::asio::io_context& context, uint16_t port, const std::string& token);

  // `method` is a path, such as "/belfry.v1.WorldService/Watch". A listener must not call this.
  void Call(const std::string& method, const google::protobuf::MessageLite& request,
            Listener listener);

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
