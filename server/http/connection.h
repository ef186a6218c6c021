#pragma once

#include <memory>

#include "http/body_limiter.h"
#include "http/settings.h"
#include "http/shard_calls.h"
#include "http/transport.h"

namespace belfry::http {

// The state that all connections of a port share. Owned by the port's thread.
struct SharedState {
  Settings settings;
  TlsContext tls;
  BodyLimiter body_limiter;
  std::unique_ptr<ShardCalls> calls;  // Null on the monitoring port.
};

// Serves a client's requests, one after another, until either side closes.
void ServeConnection(Transport::Socket socket, SharedState& shared);

}  // namespace belfry::http
