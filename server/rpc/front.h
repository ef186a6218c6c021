#pragma once

#include <memory>
#include <string>

#include "access/secrets.h"
#include "ops/metrics.h"
#include "rpc/address.h"
#include "rpc/player_limits.h"

namespace belfry::rpc {

// How a shard faces its clients.
struct Front {
  Address address;
  std::shared_ptr<access::Secrets> secrets = std::make_shared<access::Secrets>();
  std::shared_ptr<ops::Instruments> instruments = std::make_shared<ops::Instruments>();
  PlayerLimits limits;
  bool bridged = false;  // Whether the HTTP port needs a way in.

  // What the world's directory says. If the first is empty, it has `address`.
  std::string advertised;
  std::string advertised_http;
};

}  // namespace belfry::rpc
