#include <utility>
#include <vector>

#include "ground/build.h"
#include "ground/builder/input_limits.h"
#include "ground/builder/offset.h"
#include "ground/builder/overlay.h"
#include "ground/builder/regions.h"
#include "ground/builder/simplify.h"
#include "ground/builder/surface.h"

namespace belfry::ground {
namespace {

// The layers are the regions, then the floor, then the walls.
absl::StatusOr<Overlay> OverlayMap(const FlatMap& map, int32_t radius_mm, const Regions& regions) {
  const auto floor = Shrink(map.floor, radius_mm);
  if (!floor.ok()) return floor.status();
  const auto walls = Grow(map.walls, map.thin_walls, radius_mm);
  if (!walls.ok()) return walls.status();

  std::vector<Edge> edges;
  Layer layer = 0;
  const auto add_layer = [&](const Loops& loops) {
    for (const Outline& loop : loops) AppendEdges(loop, layer, edges);
    ++layer;
  };
  const Loops none;
  for (const Regions::Area& area : regions.areas()) {
    add_layer(area.Reaches(map.z, map.z) ? area.loops : none);
  }
  add_layer(*floor);
  add_layer(*walls);
  return OverlayLayers(edges);
}

absl::StatusOr<Surface> WalkablePart(const FlatMap& map, int32_t radius_mm, Regions& regions) {
  auto overlay = OverlayMap(map, radius_mm, regions);
  if (!overlay.ok()) return overlay.status();

  Surface surface = {.vertices = std::move(overlay->vertices)};
  for (Vertex& vertex : surface.vertices) vertex.z = map.z;
  const size_t floor_layer = regions.areas().size();
  for (const Overlay::Piece& piece : overlay->pieces) {
    const std::vector<Layer>& layers = overlay->layer_sets[piece.layers];
    if (layers.empty() || layers.back() != floor_layer) continue;
    Triangle triangle = {.vertices = piece.vertices, .cost = map.cost};
    if (auto status = regions.Mark(layers, triangle); !status.ok()) return status;
    surface.triangles.push_back(triangle);
  }
  return surface;
}

}  // namespace

absl::StatusOr<Mesh> BuildMesh(const FlatMap& map, const Markings& markings) {
  if (auto status = CheckLimits(map, markings); !status.ok()) return status;
  auto regions = Regions::Create(markings);
  if (!regions.ok()) return regions.status();
  auto surface = WalkablePart(map, markings.agent_radius_mm, *regions);
  if (!surface.ok()) return surface.status();
  auto [vertices, triangles] = Simplify(*std::move(surface));
  return Mesh(std::move(vertices), std::move(triangles), regions->gate_sets());
}

}  // namespace belfry::ground
