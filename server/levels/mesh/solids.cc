#include "levels/mesh/solids.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/point.h"
#include "ground/geometry.h"
#include "levels/mesh/vec3.h"

namespace belfry::levels {
namespace {

struct RayHit {
  double distance_mm = 0;
  bool is_from_behind = false;

  // Where two solids touch, the ray leaves one before it enters the other.
  double order() const { return distance_mm - (is_from_behind ? 1 : 0); }
};

// `direction` has a length of 1.
std::optional<RayHit> CastRay(const ground::Vertex& from, Vec3 direction, const Facet& facet) {
  const auto corner = [&](size_t i) {
    const auto [x, y, z] = facet.corners[i];
    return Vec3{1.0 * x - from.x, 1.0 * y - from.y, 1.0 * z - from.z};
  };
  const Vec3 a = corner(0);
  const Vec3 b = corner(1);
  const Vec3 c = corner(2);
  const auto [least, most] = std::minmax(
      {Dot(direction, Cross(a, b)), Dot(direction, Cross(b, c)), Dot(direction, Cross(c, a))});
  const Vec3 normal = Cross(b - a, c - a);
  const double facing = Dot(normal, direction);
  if ((least < 0 && most > 0) || facing == 0) return std::nullopt;
  const double distance = Dot(normal, a) / facing;
  return distance < 0 ? std::nullopt : std::optional(RayHit{distance, facing > 0});
}

std::vector<ground::Box> BoxesOfFacets(std::span<const Facet> facets) {
  std::vector<ground::Box> boxes;
  boxes.reserve(facets.size());
  for (const Facet& facet : facets) boxes.push_back(ground::BoxAround(facet.corners));
  return boxes;
}

}  // namespace

Solids::Solids(std::span<const Facet> facets) : facets_(facets), index_(BoxesOfFacets(facets)) {}

bool Solids::Contain(const ground::Vertex& point) const {
  constexpr Vec3 kDirections[] = {{0, 0, 1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
  int behind = 0;
  for (const Vec3 direction : kDirections) {
    const Vec3 ray = direction * (2.0 * base::kMaxCoordinate);
    const ground::Corner end = {point.x + static_cast<int32_t>(ray.x),
                                point.y + static_cast<int32_t>(ray.y)};
    std::optional<RayHit> first;
    index_.Search(ground::BoxOf(point, end), [&](uint32_t facet) {
      const std::optional<RayHit> hit = CastRay(point, direction, facets_[facet]);
      if (hit && (!first || hit->order() < first->order())) first = hit;
    });
    if (!first) return false;
    behind += first->is_from_behind ? 1 : 0;
  }
  return behind >= 3;
}

}  // namespace belfry::levels
