#pragma once

#include <atomic>
#include <memory>

#include "http/porter.h"
#include "http/settings.h"
#include "http/upstream.h"
#include "http/wire.h"

namespace belfry::http {

// What all connections share. It belongs to their thread.
struct Site {
  Settings settings;
  TlsContext tls;
  Porter porter;
  std::unique_ptr<Upstream> upstream;  // Null on the port for monitors.
  // Calls whose end is still to be sent. Any thread may read it.
  std::atomic<size_t> unanswered = 0;
};

// Serves a client's requests, one after another, until either side closes.
void ServeConnection(Wire::Socket socket, Site& site);

}  // namespace belfry::http
