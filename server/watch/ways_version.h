#pragma once

#include <cstdint>
#include <memory>

#include "sim/simulation.h"

namespace belfry::watch {

// WatchResponse's `ways_version`: a hash of the content and of which ways are open. It is computed
// again only when one of those has changed.
class WaysVersion {
 public:
  uint64_t Of(const sim::Simulation& simulation);

 private:
  std::weak_ptr<const sim::World> world_;
  nav::Closure closure_{};
  uint64_t version_ = 0;
};

}  // namespace belfry::watch
