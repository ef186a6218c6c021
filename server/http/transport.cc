#include "http/transport.h"

namespace belfry::http {
namespace {

namespace asio = boost::asio;
namespace ssl = asio::ssl;

}  // namespace

// The certificate was validated when it was read, so this does not throw.
ssl::context& TlsContext::For(const std::shared_ptr<const access::Certificate>& certificate) {
  if (std::exchange(certificate_, certificate) == certificate) return *context_;
  context_ = std::make_unique<ssl::context>(ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context_->native_handle(), TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context_->native_handle(), "ECDHE+AESGCM:ECDHE+CHACHA20");
  context_->use_certificate_chain(asio::buffer(certificate->chain));
  context_->use_private_key(asio::buffer(certificate->key), ssl::context::pem);
  return *context_;
}

void Transport::StartTls(ssl::context& context,
                         std::function<void(boost::system::error_code)> done) {
  tls_ = std::make_unique<ssl::stream<Socket&>>(socket_, context);
  tls_->async_handshake(ssl::stream_base::server, std::move(done));
}

}  // namespace belfry::http
