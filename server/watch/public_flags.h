#pragma once

#include <cstdint>

#include "belfry/v1/watch.pb.h"
#include "sim/simulation.h"

namespace belfry::watch {

// WatchResponse's `public_flags`, shared by every watcher. It is built again only after Invalidate.
class PublicFlags {
 public:
  struct Version {
    // Grows only when the list changes, so that it tells nothing of other flags. While it is 0,
    // the list is empty.
    uint64_t revision = 0;
    const v1::WatchResponse::PublicFlags* list = nullptr;  // Valid until the next call of Latest.
  };

  explicit PublicFlags(const sim::Simulation& simulation) : simulation_(simulation) {}

  // Call it when a flag has toggled, and after a reload.
  void Invalidate() { outdated_ = true; }

  Version Latest();

 private:
  const sim::Simulation& simulation_;
  v1::WatchResponse::PublicFlags list_;
  uint64_t revision_ = 0;
  bool outdated_ = true;
};

}  // namespace belfry::watch
