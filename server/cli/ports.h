#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "cli/commands.h"
#include "http/server.h"
#include "rpc/front.h"

namespace belfry::cli {

// All that `belfry serve` listens on, and the secrets that guard it.
class Ports {
 public:
  // Takes the HTTP ports. The one for monitors answers from now on, while the world still loads.
  static absl::StatusOr<Ports> Open(const ServeFlags& flags);

  // For the gRPC port, which rpc::Server takes.
  const rpc::Front& front() const { return front_; }

  // Has the HTTP port begin to answer, if there is one.
  void Bridge(const std::string& bridge_address);

  // Takes up new keys, or a new certificate.
  void Refresh() const;

 private:
  struct Listener {
    rpc::Address address;
    std::unique_ptr<http::Server> server;
  };

  static absl::Status Listen(const rpc::Address& address, http::Settings settings,
                             Listener& listener);
  absl::Status OpenHttp(const ServeFlags& flags, const rpc::Address& address);
  absl::Status OpenMetrics(const rpc::Address& address);
  std::string Scheme() const;
  void WarnIfExposed(const rpc::Address& address) const;

  rpc::Front front_;
  Listener http_;
  Listener metrics_;
};

}  // namespace belfry::cli
