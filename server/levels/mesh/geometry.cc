#include "levels/mesh/geometry.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace belfry::levels {
namespace {

std::vector<ground::Cost> CostsBySurface(std::span<const PartUse> uses, ground::Cost default_cost) {
  std::set<ground::Cost, std::greater<>> own;
  for (const PartUse& use : uses) {
    if (use.cost && !use.ignored && !use.blocked) own.insert(*use.cost);
  }
  std::vector<ground::Cost> costs(kPlainSurface + 1, default_cost);
  costs.insert(costs.end(), own.begin(), own.end());
  return costs;
}

Surface SurfaceOf(const PartUse& use, const std::vector<ground::Cost>& costs) {
  if (use.blocked) return kBlockedSurface;
  if (!use.cost) return kPlainSurface;
  return std::find(costs.begin() + kPlainSurface + 1, costs.end(), *use.cost) - costs.begin();
}

}  // namespace

Transform3 ToMillimetres(double unit_mm, UpAxis up) {
  if (up == UpAxis::kZ) return {{Vec3{unit_mm, 0, 0}, {0, unit_mm, 0}, {0, 0, unit_mm}}};
  return {{Vec3{unit_mm, 0, 0}, {0, 0, unit_mm}, {0, -unit_mm, 0}}};
}

std::optional<ground::Vertex> RoundToVertex(Vec3 point) {
  const auto fits = [](double mm) { return std::abs(mm) <= base::kMaxCoordinate; };
  if (!fits(point.x) || !fits(point.y) || !fits(point.z)) return std::nullopt;
  // By way of micrometres, so that a decimal half does not depend on a number's last bit.
  const auto round = [](double mm) {
    return static_cast<int32_t>(std::lround(std::round(mm * 1000) / 1000));
  };
  return ground::Vertex{round(point.x), round(point.y), round(point.z)};
}

Result<Geometry> GeometryOf(const Scene& scene, const Transform3& to_millimetres,
                            std::span<const PartUse> uses, ground::Cost default_cost) {
  Geometry geometry{.costs = CostsBySurface(uses, default_cost)};
  for (const Scene::Triangle& triangle : scene.triangles) {
    const PartUse& use = uses[triangle.part];
    if (use.ignored) continue;
    Facet& facet = geometry.facets.emplace_back();
    facet.surface = SurfaceOf(use, geometry.costs);
    for (size_t i = 0; i < 3; ++i) {
      const Vec3 written = scene.vertices[triangle.vertices[i]];
      const std::optional<ground::Vertex> corner = RoundToVertex(to_millimetres(written));
      if (!corner) {
        return Error{.message = absl::StrFormat(
                         "the vertex (%g, %g, %g) is not within %d km of the origin", written.x,
                         written.y, written.z, base::kMaxCoordinate / 1'000'000)};
      }
      facet.corners[i] = *corner;
    }
  }
  return geometry;
}

std::vector<ground::Face> FacesOf(const Geometry& navmesh) {
  std::vector<ground::Face> faces;
  for (const auto& [corners, surface] : navmesh.facets) {
    if (surface == kBlockedSurface) continue;
    faces.push_back({{corners.begin(), corners.end()}, navmesh.costs[surface]});
  }
  return faces;
}

}  // namespace belfry::levels
