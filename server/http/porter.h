#pragma once

#include <cstddef>
#include <optional>

#include "access/allowances.h"
#include "access/secrets.h"
#include "http/fault.h"

namespace belfry::http {

// Bodies are parsed on the port's one thread, before the shard can refuse a call. The porter sees
// that those who are trusted less cost that thread less. It belongs to that thread.
class Porter {
 public:
  // What the sender of a request may do, as far as its head shows.
  struct Pass {
    access::Caller caller;                // Null without a good token.
    size_t most_bytes = size_t{4} << 20;  // As for gRPC.

    Response RefusalOfMore() const;

    // If not, the shard is going to refuse the call, whatever its body is.
    bool MayCall(const std::string& service) const;
  };

  static Pass Check(const Request& head, access::Secrets& secrets);

  // The refusal of a player who has sent too many large bodies lately.
  std::optional<Outcome> Meter(const Pass& pass, size_t body_bytes);

 private:
  access::Allowances kibibytes_{256};
};

}  // namespace belfry::http
