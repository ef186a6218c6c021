#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "ground/outline.h"
#include "levels/mesh/bake/bake.h"
#include "levels/mesh/geometry.h"
#include "levels/result.h"

namespace belfry::levels::bake {

// The settings in cells, and in layers of voxels.
struct Voxels {
  explicit Voxels(const BakeSettings& settings);

  int32_t layer_mm;
  int radius;
  int height;
  int step;
  int bevel;   // The width of the widest steep strip that counts as a step.
  int border;  // How far past its edge a tile must look.
};

// A facet that is flat enough to stand on, and faces up.
class Floor {
 public:
  static std::optional<Floor> Of(const Facet& facet, const BakeSettings& settings);

  bool Covers(ground::Corner point) const;
  double HeightAt(ground::Corner point) const;  // Of its plane.

 private:
  Floor(const Facet& facet, Vec3 normal) : facet_(&facet), normal_(normal) {}

  const Facet* facet_;
  Vec3 normal_;
};

// A rectangle, sides included.
struct Box {
  ground::Corner low;
  ground::Corner high;

  std::array<ground::Corner, 4> Corners() const {
    return {low, {high.x, low.y}, high, {low.x, high.y}};
  }
  Box Grown(int32_t by) const { return {{low.x - by, low.y - by}, {high.x + by, high.y + by}}; }
  bool Contains(ground::Corner point) const {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
  }
};

Box BoxOf(const Facet& facet);

struct Tile {
  Box box;
  std::vector<const Facet*>
      facets;  // Those that touch it or its border, the greatest surface first.
};

Result<std::vector<BakedFace>> BakeTile(const Tile& tile, const BakeSettings& settings);

}  // namespace belfry::levels::bake
