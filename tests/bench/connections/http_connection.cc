#include "bench/connections/http_connection.h"

#include <absl/strings/str_format.h>
#include <google/protobuf/util/json_util.h>
#include <grpcpp/support/status_code_enum.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <deque>
#include <utility>

#include "bench/metrics.h"

namespace belfry::bench {

namespace asio = boost::asio;
namespace beast = boost::beast;

class HttpConnection::Socket {
 public:
  Socket(asio::io_context& context, uint16_t port) : socket_(context) {
    socket_.connect({asio::ip::address_v4::loopback(), port});
    socket_.set_option(asio::ip::tcp::no_delay(true));
  }

  void Send(std::string request, Listener listener) {
    queue_.emplace_back(std::move(request), std::move(listener));
    if (queue_.size() == 1) SendFirst();
  }

 private:
  using Parser = beast::http::response_parser<beast::http::string_body>;

  void SendFirst() {
    asio::write(socket_, asio::buffer(queue_.front().first));
    parser_ = std::make_unique<Parser>();
    parser_->body_limit(UINT64_MAX);
    Receive();
  }

  void Receive() {
    beast::http::async_read_some(socket_, buffer_, *parser_, [this](auto error, size_t /*size*/) {
      if (error) throw boost::system::system_error(error, "a connection was lost");
      if (parser_->is_done()) return Finish();
      if (parser_->is_header_done() && parser_->chunked())
        TakeMessages(parser_->get().body(), queue_.front().second);
      Receive();
    });
  }

  // A watch should not end at all.
  void Finish() {
    const Listener listener = std::move(queue_.front().second);
    queue_.pop_front();
    const std::string& body = parser_->get().body();
    const bool is_ok = parser_->get().result_int() == 200 && !parser_->chunked();
    if (is_ok) listener.on_message(body);
    const bool is_refused = body.find("\"failed_precondition\"") != std::string::npos;
    const int error = is_refused ? grpc::FAILED_PRECONDITION : grpc::UNKNOWN;
    listener.on_end(is_ok ? grpc::OK : error);
    if (!queue_.empty()) SendFirst();
  }

  asio::ip::tcp::socket socket_;
  beast::flat_buffer buffer_;
  std::unique_ptr<Parser> parser_;
  std::deque<std::pair<std::string, Listener>> queue_;
};

HttpConnection::HttpConnection(asio::io_context& context, uint16_t port, bool is_json)
    : is_json_(is_json),
      for_watch_(std::make_unique<Socket>(context, port)),
      for_calls_(std::make_unique<Socket>(context, port)) {}

HttpConnection::~HttpConnection() = default;

void HttpConnection::Call(const std::string& method, const google::protobuf::Message& request,
                          Listener listener) {
  std::string body;
  Check(is_json_ ? google::protobuf::util::MessageToJsonString(request, &body).ok()
                 : request.SerializeToString(&body),
        "cannot call " + method);
  const bool is_watch = method.ends_with("/Watch");
  if (is_watch) body = Enveloped(body);
  const std::string head = absl::StrFormat(
      "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/%s%s\r\n"
      "Content-Length: %d\r\n\r\n",
      method, is_watch ? "connect+" : "", is_json_ ? "json" : "proto", body.size());
  (is_watch ? for_watch_ : for_calls_)->Send(head + body, std::move(listener));
}

bool HttpConnection::Parse(std::string_view bytes, google::protobuf::Message& message) const {
  if (!is_json_) return Connection::Parse(bytes, message);
  return google::protobuf::util::JsonStringToMessage(std::string(bytes), &message).ok();
}

}  // namespace belfry::bench
