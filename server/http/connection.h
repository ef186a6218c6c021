#pragma once

#include <atomic>
#include <memory>

#include "http/body_limiter.h"
#include "http/settings.h"
#include "http/transport.h"
#include "http/upstream.h"

namespace belfry::http {

// The state that all connections of a port share. Owned by the port's thread.
struct SharedState {
  Settings settings;
  TlsContext tls;
  BodyLimiter body_limiter;
  std::unique_ptr<Upstream> upstream;  // Null on the monitoring port.
  // Calls whose final status has not been sent yet. Any thread may read it.
  std::atomic<size_t> calls_in_flight = 0;
};

// Serves a client's requests, one after another, until either side closes.
void ServeConnection(Transport::Socket socket, SharedState& shared);

}  // namespace belfry::http
