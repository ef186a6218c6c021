#include "http/connection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <array>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <functional>
#include <sstream>
#include <utility>

#include "belfry/v1/admin_service.pb.h"
#include "http/connect.h"
#include "http/pages.h"
#include "http/probes.h"

namespace belfry::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using Parser = beast::http::request_parser<beast::http::string_body>;

constexpr uint32_t kMaxHeadBytes = 64 * 1024;  // Other programs on localhost leave cookies.
constexpr std::chrono::seconds kIdleTime{30};  // Between requests, and for a write.
constexpr std::chrono::seconds kLinger{2};
constexpr char kTlsHandshake = 0x16;  // The first byte of one.

Request HeadOf(const Parser::value_type& parsed) {
  const std::string target = parsed.target();
  Request request{parsed.method_string(), target.substr(0, target.find('?'))};
  for (const auto& field : parsed) {
    std::string& value = request.headers[absl::AsciiStrToLower(std::string(field.name_string()))];
    absl::StrAppend(&value, value.empty() ? "" : ",", std::string(field.value()));
  }
  return request;
}

Response MetricsOf(const Outcome& outcome, const std::string& message) {
  if (outcome.code() != 0) return ErrorResponse(outcome);
  v1::GetMetricsResponse metrics;
  metrics.ParseFromString(message);
  return MetricsPage(metrics.text());
}

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, std::string peer, Site& site)
      : wire_(std::move(socket)), peer_(std::move(peer)), site_(site) {}

  void Begin() {
    if (settings_.secrets->certificate() == nullptr) return AwaitRequest({});
    Allow(settings_.patience, &Connection::Close);
    socket().async_receive(asio::buffer(discarded_, 1), tcp::socket::message_peek,
                           Then(&Connection::ShakeHands));
  }

 private:
  using Step = void (Connection::*)(beast::error_code);

  tcp::socket& socket() { return wire_.socket(); }

  // The connection lives for as long as one of its steps is waiting.
  std::function<void(beast::error_code, size_t)> Then(Step step) {
    return [self = shared_from_this(), step](beast::error_code error, size_t) {
      (*self.*step)(error);
    };
  }

  // Sets the one time limit, in place of any other.
  void Allow(std::chrono::milliseconds time, void (Connection::*or_else)()) {
    timer_.expires_after(time);
    timer_.async_wait([weak = weak_from_this(), or_else, due = timer_.expiry()](beast::error_code) {
      const std::shared_ptr<Connection> self = weak.lock();
      if (self != nullptr && self->timer_.expiry() == due) (*self.*or_else)();
    });
  }

  void AllowAnyTime() { timer_.expires_at(asio::steady_timer::time_point::max()); }

  void ShakeHands(beast::error_code error) {
    if (error) return;
    if (discarded_[0] != kTlsHandshake)
      return Respond(PlainText(400, "this port has TLS: use https://"));
    wire_.Secure(site_.tls.For(settings_.secrets->certificate()),
                 std::bind_front(&Connection::AwaitRequest, shared_from_this()));
  }

  // A request's time runs from its first bytes.
  void AwaitRequest(beast::error_code error) {
    if (error || buffer_.size() > 0) return ReadHead(error);
    Allow(kIdleTime, &Connection::Close);
    wire_.async_read_some(buffer_.prepare(discarded_.size()),
                          [self = shared_from_this()](beast::error_code read, size_t bytes) {
                            self->buffer_.commit(bytes);
                            self->ReadHead(read);
                          });
  }

  void ReadHead(beast::error_code error) {
    if (error) return;
    request_ = {};
    pass_ = {};
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(kMaxHeadBytes);
    parser_->body_limit(pass_.most_bytes);
    Allow(settings_.patience, &Connection::StopReading);
    beast::http::async_read_header(wire_, buffer_, *parser_, Then(&Connection::OnHead));
  }

  // Unlike a cancellation, this also ends a read that is between two of its parts.
  void StopReading() {
    too_slow_ = true;
    shutdown(socket().native_handle(), SHUT_RD);
  }

  void OnHead(beast::error_code error) {
    request_ = HeadOf(parser_->get());
    if (error) return OnBody(error);
    pass_ = Porter::Check(request_, *settings_.secrets);
    if (parser_->content_length().value_or(0) > pass_.most_bytes)
      return OnBody(beast::http::error::body_limit);
    parser_->body_limit(pass_.most_bytes);
    if (absl::AsciiStrToLower(request_.Header("expect")) != "100-continue") return ReadBody({});
    Write("HTTP/1.1 100 Continue\r\n\r\n", &Connection::ReadBody);
  }

  void ReadBody(beast::error_code error) {
    if (error) return;
    Allow(settings_.patience, &Connection::StopReading);
    beast::http::async_read(wire_, buffer_, *parser_, Then(&Connection::OnBody));
  }

  void OnBody(beast::error_code error) {
    AllowAnyTime();
    keep_alive_ = !error && !too_slow_ && parser_->keep_alive();
    if (too_slow_) {
      Respond(Refusal(408, Code::kDeadlineExceeded,
                      absl::StrCat("a request's head, and then its body, must each come within ",
                                   settings_.patience.count(), " ms")));
    } else if (error == beast::http::error::body_limit) {
      Respond(pass_.RefusalOfMore());
    } else if (error == beast::http::error::header_limit) {
      Respond(Refusal(431, Code::kResourceExhausted, "a request's head may have at most 64 KiB"));
    } else if (error) {
      Respond(PlainText(400, "this is no HTTP/1.1 request: " + error.message()));
    } else {
      request_.body = std::move(parser_->get().body());
      Route();
    }
  }

  void Route() {
    // Probes come by any name, and they tell nothing worth guarding.
    if (std::optional<Response> probe = ServeProbe(request_, settings_.instruments->vitals))
      return Respond(*std::move(probe));
    if (request_.path == "/metrics") return SendMetrics();
    if (site_.upstream == nullptr)
      return Respond(PlainText(404, "this port has /metrics, /livez, /readyz and /healthz"));
    if (std::optional<Response> answer = settings_.guard.Intercept(request_))
      return Respond(*std::move(answer));
    if (std::optional<Response> page = ServePage(request_)) return Respond(*std::move(page));
    std::variant<Invocation, Response> read = ReadInvocation(
        request_,
        {pass_.MayCall(ServiceOf(request_)), site_.porter.Meter(pass_, request_.body.size())});
    request_.body = {};
    if (Response* refusal = std::get_if<Response>(&read)) return Respond(std::move(*refusal));
    invocation_ = std::get<Invocation>(std::move(read));
    if (invocation_.is_stream()) return SendStreamHead();
    Ask(invocation_, [this](const Outcome& outcome, const std::string& message) {
      return outcome.code() == 0 ? UnaryResponse(invocation_, message) : ErrorResponse(outcome);
    });
    CancelIfHungUp();
  }

  // It only peeks, since what comes next may be another request.
  void CancelIfHungUp() {
    socket().async_receive(
        asio::buffer(discarded_, 1), tcp::socket::message_peek,
        [self = shared_from_this(), call = call_](beast::error_code error, size_t) {
          if (error) call->Cancel();
        });
  }

  void SendMetrics() {
    if (!request_.is_get()) return Respond(UseGet());
    if (site_.upstream == nullptr)
      return Respond(MetricsPage(settings_.instruments->metrics.Text()));
    if (std::optional<Response> answer = settings_.guard.Intercept(request_))
      return Respond(*std::move(answer));
    const auto* admin = v1::GetStatusRequest::descriptor()->file()->service(0);
    Ask({.method = admin->FindMethodByName("GetMetrics")}, MetricsOf);
  }

  // Makes a unary call, and responds with what `answer` makes of it.
  void Ask(const Invocation& invocation,
           std::function<Response(const Outcome&, const std::string&)> answer) {
    const auto reply = std::make_shared<std::string>();
    Start(invocation, {.received =
                           [this, reply](std::string message) {
                             *reply = std::move(message);
                             call_->ReadNext();
                           },
                       .ended = [this, reply, answer = std::move(answer)](
                                    const Outcome& outcome) { Respond(answer(outcome, *reply)); }});
  }

  // `listener` is called on the connection's thread.
  void Start(const Invocation& invocation, Upstream::Listener listener) {
    const auto here = [this](const auto& handle) {
      return [self = shared_from_this(), executor = wire_.get_executor(), handle](auto news) {
        asio::post(executor,
                   [self, handle, news = std::move(news)]() mutable { handle(std::move(news)); });
      };
    };
    const auto ended = [this, tell = std::move(listener.ended)](Outcome outcome) {
      tell(std::move(outcome));
      --site_.unanswered;
    };
    ++site_.unanswered;
    call_ = site_.upstream->Start(invocation, {request_.Header("authorization"), peer_},
                                  {here(listener.received), here(ended)});
  }

  // A stream is the last response of its connection, so all that can be read meanwhile is its end.
  void SendStreamHead() {
    keep_alive_ = false;
    is_chunked_ = parser_->get().version() > 10;
    Response head = StreamHead(invocation_);
    if (is_chunked_) head.headers["transfer-encoding"] = "chunked";
    Write(HeadText(std::move(head)), &Connection::Relay);
  }

  void Relay(beast::error_code error) {
    if (error) return;
    Start(invocation_,
          {.received =
               [this](const std::string& message) {
                 Write(Chunk(MessageFrame(invocation_, message)), &Connection::OnRelayed);
               },
           .ended =
               [this](const Outcome& outcome) {
                 if (!socket().is_open()) return;
                 Write(Chunk(EndFrame(outcome)) + Chunk(""), &Connection::OnStreamEnded);
               }});
    AllowAnyTime();
    Discard({});
  }

  void OnRelayed(beast::error_code error) {
    AllowAnyTime();
    error ? Close() : call_->ReadNext();
  }

  void OnStreamEnded(beast::error_code /*error*/) { Close(); }

  std::string Chunk(const std::string& bytes) const {
    return is_chunked_ ? absl::StrCat(absl::Hex(bytes.size()), "\r\n", bytes, "\r\n") : bytes;
  }

  void Respond(Response response) {
    if (response.status != 204)
      response.headers["content-length"] = std::to_string(response.body.size());
    const std::string body = request_.method == "HEAD" ? "" : std::move(response.body);
    Write(HeadText(std::move(response)) + body, &Connection::OnResponded);
  }

  std::string HeadText(Response response) const {
    beast::http::response_header<> head;
    head.result(response.status);
    if (site_.upstream != nullptr)
      settings_.instruments->metrics.CountHttpResponse(response.status);
    response.headers.merge(settings_.guard.HeadersFor(request_));
    response.headers["connection"] = keep_alive_ ? "keep-alive" : "close";
    for (const auto& [name, value] : response.headers) head.set(name, value);
    return (std::ostringstream() << head).str();
  }

  void Write(std::string bytes, Step then) {
    if (!socket().is_open()) return;
    outgoing_ = std::move(bytes);
    Allow(kIdleTime, &Connection::Close);
    asio::async_write(wire_, asio::buffer(outgoing_), Then(then));
  }

  // Closing on unread bytes would reset the connection, and the response could be lost with it.
  void OnResponded(beast::error_code error) {
    outgoing_ = std::string();
    if (error) return;
    if (keep_alive_) return AwaitRequest({});
    shutdown(socket().native_handle(), SHUT_WR);
    Allow(kLinger, &Connection::Close);
    Discard({});
  }

  // Reads until the client has closed.
  void Discard(beast::error_code error) {
    if (error) return Close();
    socket().async_read_some(asio::buffer(discarded_), Then(&Connection::Discard));
  }

  void Close() {
    beast::error_code ignored;
    ignored = socket().close(ignored);
    if (call_ != nullptr) call_->Cancel();
  }

  Wire wire_;
  std::string peer_;
  Site& site_;
  const Settings& settings_ = site_.settings;
  asio::steady_timer timer_{wire_.get_executor()};
  beast::flat_buffer buffer_;
  std::unique_ptr<Parser> parser_;
  Request request_;
  Porter::Pass pass_;
  Invocation invocation_;
  std::shared_ptr<Upstream::Call> call_;
  std::string outgoing_;
  std::array<char, 4096> discarded_{};
  bool keep_alive_ = false;
  bool too_slow_ = false;
  bool is_chunked_ = false;
};

}  // namespace

void ServeConnection(tcp::socket socket, Site& site) {
  beast::error_code gone;
  const std::string peer = (std::ostringstream() << socket.remote_endpoint(gone)).str();
  if (gone || socket.set_option(tcp::no_delay(true), gone)) return;
  std::make_shared<Connection>(std::move(socket), peer, site)->Begin();
}

}  // namespace belfry::http
