#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <span>

#include "content/model/world.h"

namespace belfry::codec {

// Finds the gate that an object of a map has become, by the bounding box of its outline.
class GateFinder {
 public:
  GateFinder(const content::World& world, base::SpaceIndex space);

  // Null if there is none.
  const content::Gate* Find(std::span<const content::Corner> outline) const;

 private:
  absl::flat_hash_map<std::array<int32_t, 4>, const content::Gate*> by_box_;
};

}  // namespace belfry::codec
