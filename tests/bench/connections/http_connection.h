#pragma once

#include <boost/asio/io_context.hpp>
#include <memory>

#include "bench/connections/connection.h"

namespace belfry::bench {

// The Connect protocol over HTTP/1.1, as a browser speaks it: a socket for the watch, and one that
// is kept alive for the calls, which take turns.
class HttpConnection : public Connection {
 public:
  HttpConnection(boost::asio::io_context& context, uint16_t port, bool is_json);
  ~HttpConnection() override;

  void Call(const std::string& method, const google::protobuf::Message& request,
            Listener listener) override;
  bool Parse(std::string_view bytes, google::protobuf::Message& message) const override;

 private:
  class Socket;

  bool is_json_;
  std::unique_ptr<Socket> for_watch_;
  std::unique_ptr<Socket> for_calls_;
};

}  // namespace belfry::bench
