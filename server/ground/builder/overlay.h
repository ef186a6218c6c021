#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ground/builder/snap_rounding.h"
#include "ground/mesh.h"

namespace belfry::ground {

// The plane, cut into triangles that each lie wholly inside or outside every layer.
struct Overlay {
  struct Piece {
    std::array<VertexIndex, 3> vertices{};
    uint32_t layers = 0;  // An index into `layer_sets`.
  };

  std::vector<Vertex> vertices;  // All at z = 0.
  std::vector<Piece> pieces;
  std::vector<std::vector<Layer>> layer_sets;  // Each is sorted.
};

// `edges` form closed outlines. A point is inside a layer if its winding number there is not 0.
absl::StatusOr<Overlay> OverlayLayers(std::span<const Edge> edges);

}  // namespace belfry::ground
