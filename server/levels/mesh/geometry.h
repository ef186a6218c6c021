#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ground/build.h"
#include "ground/mesh.h"
#include "levels/mesh/scene.h"
#include "levels/mesh/vec3.h"
#include "levels/result.h"

// From a Scene to the triangles of a level, in Belfry's units and axes.
namespace belfry::levels {

// The kind of a triangle's surface. Where two lie together, the greater counts.
using Surface = uint8_t;
inline constexpr Surface kPlainSurface = 1;     // It has no cost of its own.
inline constexpr Surface kBlockedSurface = 63;  // Those in between have costs, the dearest first.
inline constexpr size_t kMaxMeshCosts = kBlockedSurface - kPlainSurface - 1;

inline constexpr size_t kMaxNavmeshTriangles = 1'000'000;
static_assert(3 * kMaxNavmeshTriangles <= ground::kMaxGroundCorners);

struct Facet {
  std::array<ground::Vertex, 3> corners;  // Anticlockwise from the front.
  Surface surface = kPlainSurface;
};

struct Geometry {
  std::vector<Facet> facets;
  std::vector<ground::Cost> costs;  // By surface.
};

// What a level makes of a Scene::Part.
struct PartUse {
  bool ignored = false;
  bool blocked = false;
  std::optional<ground::Cost> cost;
};

enum class UpAxis : uint8_t { kY, kZ };

// From a file's coordinates to millimetres with z up.
Transform3 ToMillimetres(double unit_mm, UpAxis up);

// To the nearest millimetre. Unset if it is past base::kMaxCoordinate, or not a number.
std::optional<ground::Vertex> RoundToVertex(Vec3 point);

// `uses` has an item for each part, with at most kMaxMeshCosts different costs. An error has no
// file.
Result<Geometry> GeometryOf(const Scene& scene, const Transform3& to_millimetres,
                            std::span<const PartUse> uses, ground::Cost default_cost);

// Refuses a navigation mesh that is past kMaxNavmeshTriangles. It is much faster than GeometryOf.
std::optional<Error> CheckNavmeshSize(const Scene& scene, std::span<const PartUse> uses);

// The facets that are not blocked, for a navigation mesh that is taken as it is.
std::vector<ground::Face> FacesOf(const Geometry& navmesh);

}  // namespace belfry::levels
