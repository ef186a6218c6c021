#include "bench/connections/grpc_connection.h"

#include <absl/strings/numbers.h>
#include <nghttp2/nghttp2.h>

#include <boost/asio/write.hpp>
#include <utility>

#include "bench/metrics.h"

namespace belfry::bench {
namespace {

namespace asio = boost::asio;

constexpr int32_t kWindowBytes = 4 << 20;

std::string TextOf(const uint8_t* bytes, size_t size) { return {bytes, bytes + size}; }

// nghttp2 copies the bytes, and does not write to them.
nghttp2_nv Header(std::string_view name, std::string_view value) {
  const auto bytes = [](std::string_view text) {
    return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
  };
  return {bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE};
}

}  // namespace

struct GrpcConnection::Callbacks {
  static Stream& StreamOf(void* connection, int32_t id) {
    return static_cast<GrpcConnection*>(connection)->streams_[id];
  }

  static ssize_t OnRoomToSend(nghttp2_session* /*session*/, int32_t id, uint8_t* out, size_t room,
                              uint32_t* flags, nghttp2_data_source* /*source*/, void* connection) {
    std::string& unsent = StreamOf(connection, id).unsent;
    const size_t size = std::min(room, unsent.size());
    std::copy_n(unsent.begin(), size, out);
    unsent.erase(0, size);
    if (unsent.empty()) *flags |= NGHTTP2_DATA_FLAG_EOF;
    return static_cast<ssize_t>(size);
  }

  static int OnHeader(nghttp2_session* /*session*/, const nghttp2_frame* frame, const uint8_t* name,
                      size_t name_size, const uint8_t* value, size_t value_size, uint8_t /*flags*/,
                      void* connection) {
    if (TextOf(name, name_size) != "grpc-status") return 0;
    int& status = StreamOf(connection, frame->hd.stream_id).status;
    return absl::SimpleAtoi(TextOf(value, value_size), &status) ? 0 : NGHTTP2_ERR_CALLBACK_FAILURE;
  }

  static int OnData(nghttp2_session* /*session*/, uint8_t /*flags*/, int32_t id,
                    const uint8_t* data, size_t size, void* connection) {
    Stream& stream = StreamOf(connection, id);
    TakeMessages(stream.received.append(reinterpret_cast<const char*>(data), size),
                 stream.listener);
    return 0;
  }

  static int OnClose(nghttp2_session* /*session*/, int32_t id, uint32_t /*error*/,
                     void* connection) {
    const Stream stream =
        std::move(static_cast<GrpcConnection*>(connection)->streams_.extract(id).mapped());
    stream.listener.on_end(stream.status);
    return 0;
  }

  static nghttp2_session* NewSession(GrpcConnection* connection) {
    nghttp2_session_callbacks* callbacks = nullptr;
    nghttp2_session_callbacks_new(&callbacks);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, OnHeader);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, OnData);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, OnClose);
    nghttp2_session* session = nullptr;
    nghttp2_session_client_new(&session, callbacks, connection);
    nghttp2_session_callbacks_del(callbacks);
    return session;
  }
};

GrpcConnection::GrpcConnection(asio::io_context& context, uint16_t port, const std::string& token)
    : socket_(context),
      authorization_("Bearer " + token),
      session_(Callbacks::NewSession(this), nghttp2_session_del) {
  socket_.connect({asio::ip::address_v4::loopback(), port});
  socket_.set_option(asio::ip::tcp::no_delay(true));
  if (!token.empty()) Secure();
  const nghttp2_settings_entry window{NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, kWindowBytes};
  nghttp2_submit_settings(session_.get(), NGHTTP2_FLAG_NONE, &window, 1);
  nghttp2_session_set_local_window_size(session_.get(), NGHTTP2_FLAG_NONE, 0, kWindowBytes);
  Receive();
}

void GrpcConnection::Call(const std::string& method, const google::protobuf::Message& request,
                          Listener listener) {
  const std::array headers = {Header(":method", "POST"),
                              Header(":scheme", "http"),
                              Header(":path", method),
                              Header(":authority", "localhost"),
                              Header("content-type", "application/grpc"),
                              Header("te", "trailers"),
                              Header("authorization", authorization_)};
  const size_t count = headers.size() - (tls_ == nullptr ? 1 : 0);
  const nghttp2_data_provider body{.read_callback = Callbacks::OnRoomToSend};
  const int32_t id =
      nghttp2_submit_request(session_.get(), nullptr, headers.data(), count, &body, nullptr);
  Check(id > 0, "cannot call " + method);
  streams_[id] = {std::move(listener), Enveloped(request.SerializeAsString())};
  Send();
}

// The certificate is not checked: that would cost only the players.
void GrpcConnection::Secure() {
  static asio::ssl::context context(asio::ssl::context::tls_client);
  constexpr std::array<uint8_t, 3> kHttp2 = {2, 'h', '2'};
  tls_ = std::make_unique<asio::ssl::stream<asio::ip::tcp::socket&>>(socket_, context);
  SSL_set_alpn_protos(tls_->native_handle(), kHttp2.data(), kHttp2.size());
  tls_->handshake(asio::ssl::stream_base::client);
}

void GrpcConnection::Send() {
  std::string frames;
  const uint8_t* data = nullptr;
  for (ssize_t size = 0; (size = nghttp2_session_mem_send(session_.get(), &data)) > 0;) {
    frames += TextOf(data, size);
  }
  if (frames.empty()) return;
  tls_ != nullptr ? asio::write(*tls_, asio::buffer(frames))
                  : asio::write(socket_, asio::buffer(frames));
}

void GrpcConnection::Receive() {
  const auto on_read = [this](const boost::system::error_code& error, size_t size) {
    if (error) throw boost::system::system_error(error, "a connection was lost");
    Check(nghttp2_session_mem_recv(session_.get(), buffer_.data(), size) >= 0, "bad HTTP/2");
    Send();
    Receive();
  };
  tls_ != nullptr ? tls_->async_read_some(asio::buffer(buffer_), on_read)
                  : socket_.async_read_some(asio::buffer(buffer_), on_read);
}

}  // namespace belfry::bench
