#include "rpc/listening.h"

#include <absl/synchronization/mutex.h>
#include <grpcpp/server_builder.h>
#include <sys/resource.h>

namespace belfry::rpc {
namespace {

// A peer that vanishes is noticed after about 40 s. Clients may ping as often as every 5 s.
constexpr int kPingAfterMs = 20'000;
constexpr int kPingTimeoutMs = 20'000;
constexpr int kFastestClientPingMs = 5'000;

constexpr int kWindowBytes = 1 << 20;

}  // namespace

void ListenAt(const std::string& address, grpc::ServerBuilder& builder, int& port) {
  // Debian builds Abseil with this debugging aid on, and gRPC pays for it at every lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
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
