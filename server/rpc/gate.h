#pragma once

#include <memory>

#include "rpc/sender.h"
#include "shard/shard.h"

namespace belfry::rpc {

// The way from gRPC's threads to the shard. Post to `loop`, and touch `shard` only there.
struct Gate {
  shard::Loop loop;
  Sender sender{loop};
  std::unique_ptr<shard::Shard> shard;  // Null if it could not be opened.

  absl::Status Admit() const {
    if (shard != nullptr) return shard->Admit();
    return shard::Refusal(v1::ERROR_REASON_NOT_SERVING, "the shard failed to start");
  }
};

}  // namespace belfry::rpc
