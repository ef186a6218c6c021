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

    bool Reaches(int32_t lowest, int32_t highest) const {
      return highest >= low_z && lowest < high_z;
    }
  };

  static absl::StatusOr<Regions> Create(const Markings& markings);

  std::span<const Area> areas() const { return areas_; }
  const std::vector<std::vector<GateIndex>>& gate_sets() const { return gate_sets_; }

  // Sets the cost and gates of a triangle that is inside `layers`, and spans these heights. A gate
  // applies if it reaches any of them, so that it leaves no gap, and a cost if it has the middle.
  absl::Status Mark(std::span<const Layer> layers, int32_t lowest, int32_t highest,
                    Triangle& triangle);

 private:
  std::vector<Area> areas_;
  std::vector<std::vector<GateIndex>> gate_sets_ = {{}};
  absl::flat_hash_map<std::vector<GateIndex>, uint16_t> gate_set_indices_;
};

}  // namespace belfry::ground
