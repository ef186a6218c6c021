#pragma once

#include <chrono>
#include <memory>

#include "access/secrets.h"
#include "http/guard.h"
#include "ops/metrics.h"

namespace belfry::http {

struct Settings {
  Guard guard;
  std::shared_ptr<access::Secrets> secrets = std::make_shared<access::Secrets>();
  std::shared_ptr<ops::Instruments> instruments;

  // For a handshake, for a request's head, and for its body.
  std::chrono::milliseconds patience = std::chrono::seconds(10);
};

}  // namespace belfry::http
