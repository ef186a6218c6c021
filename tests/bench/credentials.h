#pragma once

#include <cstdint>
#include <string>

#include "access/token.h"
#include "support/scratch_folder.h"
#include "system/program.h"

namespace belfry::bench {

// The secrets of a shard that has TLS and needs tokens. The shard makes them when it starts.
class Credentials {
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

// The last two are Connect's, by HTTP.
enum class Protocol : uint8_t { kGrpc, kBinary, kJson };

// Where and how players reach a server.
struct Endpoint {
  uint16_t port = 0;
  const Credentials* secrets = nullptr;  // Null if it has no keys and no TLS.
  Protocol protocol = Protocol::kGrpc;
};

}  // namespace belfry::bench
