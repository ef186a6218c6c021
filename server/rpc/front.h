#pragma once

#include <memory>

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
};

}  // namespace belfry::rpc
