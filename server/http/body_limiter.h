#pragma once

#include <cstddef>
#include <optional>

#include "access/rate_limiter.h"
#include "access/secrets.h"
#include "http/errors.h"

namespace belfry::http {

// Limits the size and rate of request bodies by role, since they are parsed on the port's one
// thread before the shard can refuse the call. Not thread-safe: that thread owns it.
class BodyLimiter {
 public:
  // The limits on one request, from its headers.
  struct Limits {
    access::Caller caller;                    // Null without a valid token.
    size_t max_body_bytes = size_t{4} << 20;  // As for gRPC.

    Response TooLargeResponse() const;

    // If false, the shard will refuse the call whatever its body is.
    bool MayCall(const std::string& service) const;
  };

  static Limits LimitsFor(const Request& head, access::Secrets& secrets);

  // Applies the per-player rate limit on body bytes. Returns the error if it is exceeded.
  std::optional<RpcStatus> Throttle(const Limits& limits, size_t body_bytes);

 private:
  access::RateLimiter kibibytes_{256};
};

}  // namespace belfry::http
