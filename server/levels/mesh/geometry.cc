#include "levels/mesh/geometry.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "levels/mesh/ear_clipper.h"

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

// Removes a face from `triangles`, and returns its corners.
std::vector<uint32_t> TakeFace(std::span<const Scene::Triangle>& triangles) {
  std::vector<uint32_t> corners(triangles[0].vertices.begin(), triangles[0].vertices.end());
  for (triangles = triangles.subspan(1); !triangles.empty() && triangles[0].continues_face;
       triangles = triangles.subspan(1)) {
    corners.push_back(triangles[0].vertices[2]);
  }
  return corners;
}

// The triangles of the parts that are not ignored, with each face cut so that they cover only it.
std::vector<Scene::Triangle> Triangulated(const Scene& scene, std::span<const PartUse> uses) {
  std::vector<Scene::Triangle> triangles;
  for (std::span rest = scene.triangles; !rest.empty();) {
    const uint32_t part = rest[0].part;
    std::vector<uint32_t> corners = TakeFace(rest);
    if (uses[part].ignored) continue;
    if (corners.size() == 3) {
      triangles.push_back({{corners[0], corners[1], corners[2]}, part});
      continue;
    }
    for (EarClipper face(scene.vertices, std::move(corners)); !face.done();) {
      triangles.push_back({face.Clip(), part});
    }
  }
  return triangles;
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
  for (const Scene::Triangle& triangle : Triangulated(scene, uses)) {
    Facet& facet = geometry.facets.emplace_back();
    facet.surface = SurfaceOf(uses[triangle.part], geometry.costs);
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

std::optional<Error> CheckNavmeshSize(const Scene& scene, std::span<const PartUse> uses) {
  const size_t count = std::ranges::count_if(scene.triangles, [&](const Scene::Triangle& triangle) {
    return !uses[triangle.part].ignored;
  });
  if (count <= kMaxNavmeshTriangles) return std::nullopt;
  return Error{.message = absl::StrFormat(
                   R"(the faces of this navigation mesh make %d triangles, and the limit is %d; )"
                   R"(bake it more coarsely in the engine, or pick a part of it with "only")",
                   count, kMaxNavmeshTriangles)};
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
