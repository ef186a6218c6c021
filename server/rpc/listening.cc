#include "rpc/listening.h"

#include <absl/synchronization/mutex.h>
#include <grpc/grpc_security.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server_builder.h>
#include <sys/resource.h>

#include <utility>

namespace belfry::rpc {
namespace {

// A peer that vanishes is noticed after about 40 s. Clients may ping as often as every 5 s.
constexpr int kPingAfterMs = 20'000;
constexpr int kPingTimeoutMs = 20'000;
constexpr int kFastestClientPingMs = 5'000;

constexpr int kWindowBytes = 1 << 20;

constexpr int kMostRequestBytes = 4 << 20;
constexpr int kHandshakeMs = 10'000;
constexpr size_t kMostBufferedBytes = size_t{1} << 30;  // Of requests that are still coming in.
constexpr int kMostThreads = 16;  // Reflection takes one for each stream, and needs no token.

// gRPC's C++ API can renew a certificate only from files that it reads itself, and would take up
// one that does not match its key.
class RenewableTls : public grpc::ServerCredentials {
 public:
  explicit RenewableTls(const access::Secrets& secrets) : secrets_(secrets) {}

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>& /*processor*/) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    grpc_server_credentials* credentials = grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(
            GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE, Fetch, this));
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  // gRPC calls this before each handshake, under a lock.
  static grpc_ssl_certificate_config_reload_status Fetch(
      void* self, grpc_ssl_server_certificate_config** config) {
    RenewableTls& tls = *static_cast<RenewableTls*>(self);
    const std::shared_ptr<const access::Certificate> latest = tls.secrets_.certificate();
    if (std::exchange(tls.in_use_, latest) == latest)
      return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    const grpc_ssl_pem_key_cert_pair pair{latest->key.c_str(), latest->chain.c_str()};
    // It insists on roots for clients' certificates, though it asks for none.
    *config = grpc_ssl_server_certificate_config_create(pair.cert_chain, &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const access::Secrets& secrets_;
  std::shared_ptr<const access::Certificate> in_use_;
};

// Bounds what an unauthenticated client can make the server hold. Compression is off, against zip
// bombs.
void SetLimits(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMostRequestBytes);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, kHandshakeMs);
  grpc::ResourceQuota quota;
  builder.SetResourceQuota(quota.Resize(kMostBufferedBytes).SetMaxThreads(kMostThreads));
}

}  // namespace

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const access::Secrets& secrets) {
  if (secrets.certificate() == nullptr) return grpc::InsecureServerCredentials();
  return std::make_shared<RenewableTls>(secrets);
}

void ListenAt(const std::string& address, std::shared_ptr<grpc::ServerCredentials> credentials,
              grpc::ServerBuilder& builder, int& port) {
  // Debian builds Abseil with this debugging aid on, and gRPC pays for it at every lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  builder.AddListeningPort(address, std::move(credentials), &port);
  SetLimits(builder);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or two shards could share the port.
  // Sizing the window by probes costs a ping after nearly every call of a quiet client.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kWindowBytes);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingAfterMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kFastestClientPingMs);
}

void AllowMostConnections() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace belfry::rpc
