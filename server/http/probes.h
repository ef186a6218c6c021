#pragma once

#include <optional>
#include <string>

#include "http/message.h"
#include "ops/health_state.h"

// Health checks and the Prometheus page. None of them waits for the shard's loop.
namespace belfry::http {

// Answers the liveness probe (/livez), the readiness probe (/readyz) and /healthz, which also
// checks the disk.
std::optional<Response> ServeProbe(const Request& request, const ops::HealthState& health_state);

Response MetricsPage(std::string text);

}  // namespace belfry::http
