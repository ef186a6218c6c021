#pragma once

#include <cstdint>
#include <string>

#include "access/token.h"
#include "support/scratch_folder.h"
#include "system/program.h"

namespace belfry::bench {

// The secrets of a shard that has TLS and needs tokens. The shard makes them when it starts.
class Guarding {
 public:
  test::Arguments Flags() const {
    return {"--keys", keys(), "--tls-cert", certificate(), "--make-secrets"};
  }

  std::string Trusted() const { return test::ReadFile(certificate()); }

  std::string Token(access::Role role, const std::string& subject) const {
    const access::WallTime now = access::WallNow();
    return Mint({role, subject, now + std::chrono::hours(1)}, "belfry",
                access::ReadSigningKey(keys(), "").value(), now)
        .value();
  }

 private:
  std::string keys() const { return folder_.path() / "keys"; }
  std::string certificate() const { return folder_.path() / "tls.pem"; }

  test::ScratchFolder folder_;
};

// How players get into a server on this machine.
struct Entrance {
  uint16_t port = 0;
  const Guarding* guarding = nullptr;  // Null if it is open.
};

}  // namespace belfry::bench
