#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "ground/mesh.h"
#include "ground/outline.h"

// Makes a Mesh from the outlines of a flat map, or from the polygons of a navigation mesh. The same
// input gives the same mesh. An error says which limit the input is past.
namespace belfry::ground {

inline constexpr int32_t kMaxAgentRadiusMm = 10'000;
inline constexpr size_t kMaxGroundCorners = 4'000'000;  // Of all the input, with its crossings.
inline constexpr size_t kMaxOutlineCorners = 5'000;     // Of one outline, polyline or face.
inline constexpr size_t kMaxOverlap = 256;              // Cost and gate regions over one point.

// Thin walls, slanted walls and gates are grown by at least this, so that they leave no cracks.
inline constexpr int32_t kLeastGrowthMm = kToleranceMm + 1;

// Faces are joined across at most this much.
inline constexpr int32_t kMaxGapMm = 8;
inline constexpr int32_t kMaxStepMm = 500;

// A part of the map, seen from above, and the heights at which it applies.
struct Region {
  std::vector<Outline> outlines;  // Their union.
  int32_t low_z = std::numeric_limits<int32_t>::min();
  int32_t high_z = std::numeric_limits<int32_t>::max();  // Not included.
};

struct CostRegion {
  Region region;
  Cost cost = kUsualCost;
};

struct GateRegion {
  Region region;  // Like a wall, it is grown by the agent's radius.
  GateIndex gate = 0;
};

// What is marked on the ground.
struct Markings {
  std::vector<CostRegion> costs;  // Where they overlap, the last applies.
  std::vector<GateRegion> gates;
  int32_t agent_radius_mm = 0;
};

// A map with one storey. Outlines may overlap and abut, as the rectangles of tiles do.
struct FlatMap {
  std::vector<Outline> floor;  // Their union. Its edge counts as a wall.
  std::vector<Outline> walls;
  std::vector<std::vector<Corner>> thin_walls;  // Polylines. They block at any radius, 0 too.
  Cost cost = kUsualCost;                       // Outside every CostRegion.
  int32_t z = 0;
};

// The floor, less the walls grown by the agent's radius with square corners. Corners sharper than
// 60 degrees are cut off. The mesh may be empty.
absl::StatusOr<Mesh> BuildMesh(const FlatMap& map, const Markings& markings);

// One face of a navigation mesh, in either winding order.
struct Face {
  std::vector<Vertex> corners;
  Cost cost = kUsualCost;  // Outside every CostRegion.
};

// Takes the faces as they are, with no further radius. Faces are joined where their sides meet,
// also at T-junctions and across the small gaps and steps that exporters and bakers leave. Faces
// with no area from above are dropped.
absl::StatusOr<Mesh> BuildMesh(const std::vector<Face>& faces, const Markings& markings);

}  // namespace belfry::ground
