#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/point.h"
#include "ground/mesh.h"
#include "ground/outline.h"
#include "levels/mesh/geometry.h"
#include "levels/result.h"

namespace belfry::levels {

inline constexpr int32_t kTileCells = 256;  // A scene is baked in square tiles of this side.
inline constexpr int32_t kMaxRadiusCells = 100;
inline constexpr size_t kMaxBakeTiles = 100'000;
inline constexpr size_t kMaxBakedFaces = 1'000'000;

// Lengths are in millimetres. The defaults are for a person.
struct BakeSettings {
  int32_t radius = 250;  // At most kMaxRadiusCells cells.
  int32_t height = 1800;
  int32_t step = 400;  // At least two cells, and less than the height.
  int32_t slope_degrees = 45;
  int32_t cell = 50;
  // Only what is inside this rectangle is ground.
  ground::Corner low = {-base::kMaxCoordinate, -base::kMaxCoordinate};
  ground::Corner high = {base::kMaxCoordinate, base::kMaxCoordinate};
};

// A convex polygon of walkable ground.
struct BakedFace {
  Surface surface = kPlainSurface;
  std::vector<ground::Vertex> corners;

  bool operator==(const BakedFace&) const = default;
};

// Finds where the agent can stand on `facets`, using every core. The result does not depend on
// their order, and a change to them affects only the faces of the tiles near it. An error has no
// file.
Result<std::vector<BakedFace>> Bake(std::span<const Facet> facets, const BakeSettings& settings);

}  // namespace belfry::levels
