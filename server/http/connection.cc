#include "http/connection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <array>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <functional>
#include <sstream>
#include <utility>

#include "belfry/v1/admin_service.pb.h"
#include "http/connect.h"
#include "http/errors.h"
#include "http/pages.h"
#include "http/probes.h"

namespace belfry::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using Parser = beast::http::request_parser<beast::http::string_body>;

constexpr uint32_t kMaxHeadBytes = 64 * 1024;  // Other programs on localhost leave cookies.
constexpr std::chrono::seconds kWriteTimeout{30};
constexpr std::chrono::seconds kLinger{2};
constexpr char kTlsHandshake = 0x16;  // The first byte of one.

// The kernel would queue megabytes for a slow reader, which would then get old news. While a write
// waits instead, the shard coalesces the updates.
constexpr int kMostUnsentBytes = 16 * 1024;

Request HeadOf(const Parser::value_type& parsed) {
  const std::string target = parsed.target();
  Request request{parsed.method_string(), target.substr(0, target.find('?'))};
  for (const auto& field : parsed) {
    std::string& value = request.headers[absl::AsciiStrToLower(std::string(field.name_string()))];
    absl::StrAppend(&value, value.empty() ? "" : ",", std::string(field.value()));
  }
  return request;
}

// A dual-stack socket gives an IPv4 address as ::ffff:A.B.C.D.
std::string TextOf(tcp::endpoint endpoint) {
  if (const asio::ip::address ip = endpoint.address(); ip.is_v6() && ip.to_v6().is_v4_mapped())
    endpoint.address(asio::ip::make_address_v4(asio::ip::v4_mapped, ip.to_v6()));
  return (std::ostringstream() << endpoint).str();
}

Response MetricsOf(const RpcStatus& rpc_status, const std::string& message) {
  if (rpc_status.code() != 0) return ErrorResponse(rpc_status);
  v1::GetMetricsResponse metrics;
  metrics.ParseFromString(message);
  return MetricsPage(metrics.text());
}

// One HTTP/1.1 connection, as an asynchronous state machine: TLS handshake, headers, body, routing
// and response, with a timeout on each read and write.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, std::string peer, SharedState& shared)
      : transport_(std::move(socket)), peer_(std::move(peer)), shared_(shared) {}

  void Begin() {
    if (settings_.secrets->certificate() == nullptr) return AwaitRequest({});
    SetTimeout(settings_.request_timeout, &Connection::Close);
    socket().async_receive(asio::buffer(discarded_, 1), tcp::socket::message_peek,
                           Then(&Connection::StartHandshake));
  }

 private:
  using Step = void (Connection::*)(beast::error_code);

  tcp::socket& socket() { return transport_.socket(); }

  // A completion handler that keeps the connection alive until it runs.
  std::function<void(beast::error_code, size_t)> Then(Step step) {
    return [self = shared_from_this(), step](beast::error_code error, size_t) {
      (*self.*step)(error);
    };
  }

  // Sets the connection's one timeout, replacing any other.
  void SetTimeout(std::chrono::milliseconds time, void (Connection::*on_timeout)()) {
    timer_.expires_after(time);
    timer_.async_wait(
        [weak = weak_from_this(), on_timeout, due = timer_.expiry()](beast::error_code) {
          const std::shared_ptr<Connection> self = weak.lock();
          if (self != nullptr && self->timer_.expiry() == due) (*self.*on_timeout)();
        });
  }

  void ClearTimeout() { timer_.expires_at(asio::steady_timer::time_point::max()); }

  void StartHandshake(beast::error_code error) {
    if (error) return;
    if (discarded_[0] != kTlsHandshake)
      return Respond(PlainText(400, "this port has TLS: use https://"));
    transport_.StartTls(shared_.tls.For(settings_.secrets->certificate()),
                        std::bind_front(&Connection::AwaitRequest, shared_from_this()));
  }

  // The idle timeout applies until a request's first bytes; then the request timeout starts.
  void AwaitRequest(beast::error_code error) {
    if (error || buffer_.size() > 0) return ReadHead(error);
    SetTimeout(settings_.idle_timeout, &Connection::Close);
    transport_.async_read_some(buffer_.prepare(discarded_.size()),
                               [self = shared_from_this()](beast::error_code read, size_t bytes) {
                                 self->buffer_.commit(bytes);
                                 self->ReadHead(read);
                               });
  }

  void ReadHead(beast::error_code error) {
    if (error) return;
    request_ = {};
    limits_ = {};
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(kMaxHeadBytes);
    parser_->body_limit(limits_.max_body_bytes);
    SetTimeout(settings_.request_timeout, &Connection::StopReading);
    beast::http::async_read_header(transport_, buffer_, *parser_, Then(&Connection::OnHead));
  }

  // Unlike a cancellation, this also ends a composed read that is between two socket reads.
  void StopReading() {
    too_slow_ = true;
    shutdown(socket().native_handle(), SHUT_RD);
  }

  void OnHead(beast::error_code error) {
    request_ = HeadOf(parser_->get());
    if (error) return OnBody(error);
    limits_ = BodyLimiter::LimitsFor(request_, *settings_.secrets);
    if (parser_->content_length().value_or(0) > limits_.max_body_bytes)
      return OnBody(beast::http::error::body_limit);
    parser_->body_limit(limits_.max_body_bytes);
    if (absl::AsciiStrToLower(request_.Header("expect")) != "100-continue") return ReadBody({});
    Write("HTTP/1.1 100 Continue\r\n\r\n", &Connection::ReadBody);
  }

  void ReadBody(beast::error_code error) {
    if (error) return;
    SetTimeout(settings_.request_timeout, &Connection::StopReading);
    beast::http::async_read(transport_, buffer_, *parser_, Then(&Connection::OnBody));
  }

  void OnBody(beast::error_code error) {
    ClearTimeout();
    keep_alive_ = !error && !too_slow_ && parser_->keep_alive();
    if (too_slow_) {
      Respond(Refusal(408, Code::kDeadlineExceeded,
                      absl::StrCat("a request's head, and then its body, must each come within ",
                                   settings_.request_timeout.count(), " ms")));
    } else if (error == beast::http::error::body_limit) {
      Respond(limits_.TooLargeResponse());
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
    // Probes skip the Host check: they may use any host name, and reveal nothing sensitive.
    if (std::optional<Response> probe = ServeProbe(request_, settings_.telemetry->health_state))
      return Respond(*std::move(probe));
    if (request_.path == "/metrics") return SendMetrics();
    if (shared_.calls == nullptr)
      return Respond(PlainText(404, "this port has /metrics, /livez, /readyz and /healthz"));
    if (std::optional<Response> answer = Intercept()) return Respond(*std::move(answer));
    if (std::optional<Response> page = ServePage(request_)) return Respond(*std::move(page));
    std::variant<Invocation, Response> read =
        ReadInvocation(request_, {limits_.MayCall(ServiceOf(request_)),
                                  shared_.body_limiter.Throttle(limits_, request_.body.size())});
    request_.body = {};
    if (Response* refusal = std::get_if<Response>(&read)) return Respond(std::move(*refusal));
    invocation_ = std::get<Invocation>(std::move(read));
    if (invocation_.is_stream()) return SendStreamHead();
    CallUnary([this](const RpcStatus& rpc_status, const std::string& message) {
      return rpc_status.code() == 0 ? UnaryResponse(invocation_, message)
                                    : ErrorResponse(rpc_status);
    });
    CancelIfHungUp();
  }

  // The answer to a CORS preflight, or to a request from a site or a proxy that is not allowed.
  std::optional<Response> Intercept() {
    std::optional<Response> answer = settings_.origin_policy.Intercept(request_);
    if (answer || settings_.proxy_guard == nullptr) return answer;
    beast::error_code closed;
    access::Arrival arrival{.peer = peer_,
                            .local = TextOf(socket().local_endpoint(closed)),
                            .host = request_.Header("host"),
                            .is_http_1_0 = parser_->get().version() <= 10};
    for (const auto& [name, value] : request_.headers) arrival.header_names.emplace_back(name);
    const absl::Status direct = settings_.proxy_guard->Check(arrival);
    if (direct.ok()) return std::nullopt;
    return ErrorResponse(MakeError(Code::kPermissionDenied, std::string(direct.message()),
                                   v1::ERROR_REASON_PROXY_NOT_ALLOWED));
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
    if (shared_.calls == nullptr) return Respond(MetricsPage(settings_.telemetry->metrics.Text()));
    if (std::optional<Response> answer = Intercept()) return Respond(*std::move(answer));
    const auto* admin = v1::GetStatusRequest::descriptor()->file()->service(0);
    invocation_ = {.method = admin->FindMethodByName("GetMetrics"),
                   .request = std::make_shared<v1::GetMetricsRequest>()};
    CallUnary(MetricsOf);
  }

  // Makes a unary call, and responds with what `answer` makes of it.
  void CallUnary(std::function<Response(const RpcStatus&, const std::string&)> answer) {
    const auto reply = std::make_shared<std::string>();
    Start({.received =
               [this, reply](std::string message) {
                 *reply = std::move(message);
                 call_->ReadNext();
               },
           .ended = [this, reply, answer = std::move(answer)](
                        const RpcStatus& rpc_status) { Respond(answer(rpc_status, *reply)); }});
  }

  // The connection lasts until the call has ended.
  void Start(ShardCalls::Listener listener) {
    listener.ended = [self = shared_from_this(), ended = std::move(listener.ended)](
                         RpcStatus rpc_status) { ended(std::move(rpc_status)); };
    call_ = shared_.calls->Start(invocation_, {request_.Header("authorization"), peer_},
                                 std::move(listener));
  }

  // A stream is the last response on its connection, so reading meanwhile only detects a close.
  void SendStreamHead() {
    keep_alive_ = false;
    setsockopt(socket().native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMostUnsentBytes,
               sizeof kMostUnsentBytes);
    is_chunked_ = parser_->get().version() > 10;
    Response head = StreamHead(invocation_);
    if (is_chunked_) head.headers["transfer-encoding"] = "chunked";
    Write(HeadText(std::move(head)), &Connection::Relay);
  }

  void Relay(beast::error_code error) {
    if (error) return;
    Start({.received =
               [this](const std::string& message) {
                 Write(Chunk(MessageFrame(invocation_, message)), &Connection::OnRelayed);
               },
           .ended =
               [this](const RpcStatus& rpc_status) {
                 if (!socket().is_open()) return;
                 Write(Chunk(EndFrame(rpc_status)) + Chunk(""), &Connection::OnStreamEnded);
               }});
    ClearTimeout();
    Discard({});
  }

  void OnRelayed(beast::error_code error) {
    ClearTimeout();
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
    if (shared_.calls != nullptr) settings_.telemetry->metrics.CountHttpResponse(response.status);
    response.headers.merge(settings_.origin_policy.HeadersFor(request_));
    response.headers["connection"] = keep_alive_ ? "keep-alive" : "close";
    if (keep_alive_)
      response.headers["keep-alive"] = absl::StrCat("timeout=", settings_.idle_timeout.count());
    for (const auto& [name, value] : response.headers) head.set(name, value);
    return (std::ostringstream() << head).str();
  }

  void Write(std::string bytes, Step then) {
    if (!socket().is_open()) return;
    outgoing_ = std::move(bytes);
    SetTimeout(kWriteTimeout, &Connection::Close);
    asio::async_write(transport_, asio::buffer(outgoing_), Then(then));
  }

  // Lingering close: closing with unread bytes would send a TCP reset, which can lose the response.
  void OnResponded(beast::error_code error) {
    outgoing_ = std::string();
    if (error) return;
    if (keep_alive_) return AwaitRequest({});
    shutdown(socket().native_handle(), SHUT_WR);
    SetTimeout(kLinger, &Connection::Close);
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

  Transport transport_;
  std::string peer_;
  SharedState& shared_;
  const Settings& settings_ = shared_.settings;
  asio::steady_timer timer_{transport_.get_executor()};
  beast::flat_buffer buffer_;
  std::unique_ptr<Parser> parser_;
  Request request_;
  BodyLimiter::Limits limits_;
  Invocation invocation_;
  std::shared_ptr<ShardCalls::Call> call_;
  std::string outgoing_;
  std::array<char, 4096> discarded_{};
  bool keep_alive_ = false;
  bool too_slow_ = false;
  bool is_chunked_ = false;
};

}  // namespace

void ServeConnection(tcp::socket socket, SharedState& shared) {
  beast::error_code gone;
  const std::string peer = TextOf(socket.remote_endpoint(gone));
  if (gone || socket.set_option(tcp::no_delay(true), gone)) return;
  std::make_shared<Connection>(std::move(socket), peer, shared)->Begin();
}

}  // namespace belfry::http
