#pragma once

#include <vector>

#include "belfry/v1/level.pb.h"
#include "content/model/world.h"

namespace belfry::codec {

// Encodes the ways of one World that can close. The World must outlive its use.
class WayEncoder {
 public:
  explicit WayEncoder(const content::World& world);

  // All but whether it is open.
  void Encode(content::ClosableIndex closable, v1::Way& out) const;

 private:
  const content::World& world_;
  std::vector<const content::Road*> roads_;  // By closable. Null for a gate.
};

}  // namespace belfry::codec
