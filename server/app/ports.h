#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "app/serve_flags.h"
#include "app/server.h"
#include "http/origin_policy.h"
#include "http/server.h"

namespace belfry::app {

// All that `belfry serve` listens on, and the secrets that guard it.
class Ports {
 public:
  // Takes the HTTP ports. The one for monitors answers from now on, while the world still loads.
  static absl::StatusOr<Ports> Open(const ServeFlags& flags);

  // For the gRPC port, which Server takes, and the HTTP port, which it starts.
  const ServerOptions& server_options() const { return options_; }

  // For when the shard has started: begins to renew its certificate.
  void OnStarted() const;

  // Reloads the keys and the certificate from their files, renews a certificate that is due, and
  // looks for proxies.
  void Refresh() const;

 private:
  struct Listener {
    rpc::Address address;
    std::unique_ptr<http::Server> server;
  };

  static absl::Status Listen(const rpc::Address& address, http::Settings settings,
                             Listener& listener);
  absl::Status OpenHttp(const ServeFlags& flags, const rpc::Address& address,
                        const http::OriginPolicy& origin_policy);
  absl::Status OpenMetrics(const rpc::Address& address);
  std::string Scheme() const;
  void WarnIfExposed(const rpc::Address& address) const;

  ServerOptions options_;
  Listener http_;
  Listener metrics_;
};

}  // namespace belfry::app
