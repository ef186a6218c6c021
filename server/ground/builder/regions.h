#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <span>
#include <vector>

#include "ground/build.h"
#include "ground/builder/offset.h"
#include "ground/builder/snap_rounding.h"
#include "ground/mesh.h"

namespace belfry::ground {

// The cost and gate regions as layers of an overlay: region i is layer i. Collects the sets of
// gates that triangles turn out to be in.
class Regions {
 public:
  struct Area {
    Loops loops;
    int32_t low_z = 0;
    int32_t high_z = 0;  // Not included.
    Cost cost = 0;       // 0 for a gate.
    GateIndex gate = 0;

    // A slope that only ends at `low_z` is not reached, but level ground at that height is.
    bool Reaches(int32_t lowest, int32_t highest) const {
      return (highest > low_z || lowest >= low_z) && lowest < high_z;
    }
  };

  static absl::StatusOr<Regions> Create(const Markings& markings);

  std::span<const Area> areas() const { return areas_; }
  const std::vector<std::vector<GateIndex>>& gate_sets() const { return gate_sets_; }

  // Sets the cost and gates of a triangle that is inside `layers`, which are sorted. Those past the
  // regions' are ignored.
  absl::Status Mark(std::span<const Layer> layers, Triangle& triangle);

 private:
  std::vector<Area> areas_;
  std::vector<std::vector<GateIndex>> gate_sets_ = {{}};
  absl::flat_hash_map<std::vector<GateIndex>, uint16_t> gate_set_indices_;
};

}  // namespace belfry::ground
