#pragma once

#include <optional>
#include <string>

#include "http/message.h"
#include "ops/vitals.h"

// What monitors ask for. None of it waits for the shard's loop.
namespace belfry::http {

// Answers /livez, /readyz and /healthz.
std::optional<Response> ServeProbe(const Request& request, const ops::Vitals& vitals);

Response MetricsPage(std::string text);

}  // namespace belfry::http
