#pragma once

#include <cstddef>

#include "access/secrets.h"
#include "http/fault.h"

namespace belfry::http {

// How large a request's body may be. It is parsed on the port's one thread before the shard can
// refuse the call, so those who are trusted less may send less.
struct BodyLimit {
  static constexpr size_t kMostBytes = size_t{4} << 20;  // As for gRPC.

  static BodyLimit For(const Request& head, access::Secrets& secrets) {
    const auto caller = secrets.Identify(head.Header("authorization"), access::WallNow());
    if (!caller.ok()) {
      return {size_t{64} << 10, Code::kUnauthenticated,
              "a body of over 64 KiB needs a good access token"};
    }
    if ((*caller)->role != access::Role::kPlayer) return {};
    return {size_t{512} << 10, Code::kResourceExhausted,
            "a player's request may have a body of at most 512 KiB"};
  }

  Response Refusal() const { return ErrorResponse(Fault(code, message)); }

  size_t bytes = kMostBytes;
  Code code = Code::kResourceExhausted;
  const char* message = "a request's body may have at most 4 MiB";
};

}  // namespace belfry::http
