#pragma once

#include <chrono>
#include <memory>

#include "access/secrets.h"
#include "http/origin_policy.h"
#include "ops/metrics.h"

namespace belfry::http {

// The configuration of an HTTP port.
struct Settings {
  OriginPolicy origin_policy;
  std::shared_ptr<access::Secrets> secrets = std::make_shared<access::Secrets>();
  std::shared_ptr<ops::Telemetry> telemetry;

  // The timeout for each of the TLS handshake, a request's headers and its body.
  std::chrono::milliseconds request_timeout = std::chrono::seconds(10);
};

}  // namespace belfry::http
