#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "ground/box_tree.h"
#include "ground/build.h"
#include "ground/builder/contours.h"
#include "ground/builder/input_limits.h"
#include "ground/builder/overlay.h"
#include "ground/builder/regions.h"
#include "ground/builder/simplify.h"
#include "ground/builder/stitch.h"
#include "ground/builder/surface.h"
#include "ground/geometry.h"

namespace belfry::ground {
namespace {

// Appends a triangle with vertices of its own, anticlockwise.
void AppendTriangle(std::array<Vertex, 3> corners, Triangle triangle, Surface& surface) {
  if (Turn(corners[0], corners[1], corners[2]) < 0) std::swap(corners[1], corners[2]);
  for (size_t i = 0; i < 3; ++i) {
    triangle.vertices[i] = static_cast<VertexIndex>(surface.vertices.size());
    surface.vertices.push_back(corners[i]);
  }
  surface.triangles.push_back(triangle);
}

std::array<Vertex, 3> CornersAt(const std::array<VertexIndex, 3>& indices,
                                std::span<const Vertex> vertices) {
  return {vertices[indices[0]], vertices[indices[1]], vertices[indices[2]]};
}

Outline FromAbove(std::span<const Vertex> corners) {
  Outline outline;
  for (const Vertex& corner : corners) outline.push_back({corner.x, corner.y});
  return outline;
}

// Whether the triangles from the first corner to each side all turn the same way.
bool IsFan(std::span<const Vertex> corners) {
  bool left = false;
  bool right = false;
  for (size_t i = 2; i < corners.size(); ++i) {
    const int64_t turn = Turn(corners[0], corners[i - 1], corners[i]);
    left = left || turn > 0;
    right = right || turn < 0;
  }
  return !left || !right;
}

absl::Status AppendConcaveFace(const Face& face, Surface& surface) {
  std::vector<Edge> edges;
  AppendEdges(FromAbove(face.corners), 0, edges);
  auto overlay = OverlayLayers(edges);
  if (!overlay.ok()) return overlay.status();

  std::vector<Box> boxes;
  boxes.reserve(face.corners.size());
  for (const Vertex& corner : face.corners) boxes.push_back(BoxOf(corner));
  const BoxTree corners(boxes);
  for (Vertex& vertex : overlay->vertices) {
    corners.SearchOutwards({vertex.x, vertex.y}, INT64_MAX, [&](uint32_t nearest) {
      vertex.z = face.corners[nearest].z;
      return -1;
    });
  }
  for (const Overlay::Piece& piece : overlay->pieces) {
    if (overlay->layer_sets[piece.layers].empty()) continue;
    AppendTriangle(CornersAt(piece.vertices, overlay->vertices), {.cost = face.cost}, surface);
  }
  return surface.triangles.size() > kMaxGroundCorners ? TooManyCorners() : absl::OkStatus();
}

absl::StatusOr<Surface> JoinFaces(const std::vector<Face>& faces) {
  Surface surface;
  for (const Face& face : faces) {
    // So that copies of a face are cut into the same triangles, which Stitch() drops.
    std::vector<Vertex> corners = face.corners;
    const auto position = [](const Vertex& corner) { return std::pair(corner.x, corner.y); };
    std::ranges::rotate(corners, std::ranges::min_element(corners, {}, position));
    if (!IsFan(corners)) {
      if (auto status = AppendConcaveFace(face, surface); !status.ok()) return status;
      continue;
    }
    for (size_t i = 2; i < corners.size(); ++i) {
      AppendTriangle({corners[0], corners[i - 1], corners[i]}, {.cost = face.cost}, surface);
    }
  }
  if (auto status = Stitch(surface, kMaxGapMm); !status.ok()) return status;
  return surface;
}

// The loop without the corners that make no difference within `box`.
Outline TrimmedTo(const Box& box, const Outline& loop) {
  const auto beyond = [&](Corner at) {  // A bit for each side of the box.
    return (at.x < box.min_x ? 1 : 0) | (at.x > box.max_x ? 2 : 0) | (at.y < box.min_y ? 4 : 0) |
           (at.y > box.max_y ? 8 : 0);
  };
  Outline trimmed = {loop[0]};
  for (size_t i = 1; i < loop.size(); ++i) {
    const Corner next = loop[(i + 1) % loop.size()];
    if ((beyond(trimmed.back()) & beyond(loop[i]) & beyond(next)) == 0) trimmed.push_back(loop[i]);
  }
  return trimmed;
}

// Cuts triangles at the height limits of regions, and then along their edges. The latter is done
// one triangle at a time, since storeys overlap from above.
class RegionCutter {
 public:
  explicit RegionCutter(Regions& regions) : regions_(regions), tree_(ListLoops()) {}

  absl::StatusOr<Surface> Cut(Surface whole) && {
    const Contours contours = ContoursOf(whole);
    const auto surface = CutAlongContours(std::move(whole), contours);
    if (!surface.ok()) return surface.status();
    for (const Triangle& triangle : surface->triangles) {
      auto status = CutTriangle(CornersAt(triangle.vertices, surface->vertices), triangle);
      if (!status.ok()) return status;
      if (result_.triangles.size() > kMaxGroundCorners) return TooManyCorners();
    }
    // Neighbours may round a cut through their side differently.
    if (auto status = Stitch(result_, kToleranceMm); !status.ok()) return status;
    // The side of a sliver cannot be split, which leaves a crack until the sliver is flipped away.
    result_ = Simplify(std::move(result_));
    if (auto status = Stitch(result_, kToleranceMm); !status.ok()) return status;
    return std::move(result_);
  }

 private:
  std::vector<Box> ListLoops() {
    std::vector<Box> boxes;
    for (Layer layer = 0; layer < regions_.areas().size(); ++layer) {
      for (const Outline& loop : regions_.areas()[layer].loops) {
        loops_.emplace_back(&loop, layer);
        boxes.push_back(BoxAround(loop));
      }
    }
    return boxes;
  }

  Contours ContoursOf(const Surface& surface) const {
    Contours contours;
    for (TriangleIndex triangle = 0; triangle < surface.triangles.size(); ++triangle) {
      const auto corners = CornersAt(surface.triangles[triangle].vertices, surface.vertices);
      const auto heights = std::minmax({corners[0].z, corners[1].z, corners[2].z});
      tree_.Search(BoxAround(corners).Grown(kToleranceMm), [&](uint32_t index) {
        const Regions::Area& area = regions_.areas()[loops_[index].second];
        for (const int32_t z : {area.low_z, area.high_z}) {
          if (z > heights.first && z < heights.second) contours[z].push_back(triangle);
        }
      });
    }
    return contours;
  }

  std::vector<Edge> EdgesNear(const std::array<Vertex, 3>& corners) const {
    const Box box = BoxAround(corners).Grown(kToleranceMm);
    const auto heights = std::minmax({corners[0].z, corners[1].z, corners[2].z});
    std::vector<Edge> edges;
    tree_.Search(box, [&](uint32_t index) {
      const auto [loop, layer] = loops_[index];
      if (!regions_.areas()[layer].Reaches(heights.first, heights.second)) return;
      AppendEdges(TrimmedTo(box, *loop), layer, edges);
    });
    return edges;
  }

  absl::Status CutTriangle(const std::array<Vertex, 3>& corners, const Triangle& whole) {
    std::vector<Edge> edges = EdgesNear(corners);
    if (edges.empty()) {
      AppendTriangle(corners, whole, result_);
      return absl::OkStatus();
    }
    const auto own_layer = static_cast<Layer>(regions_.areas().size());
    AppendEdges(FromAbove(corners), own_layer, edges);
    const auto overlay = OverlayLayers(edges);
    if (!overlay.ok()) return overlay.status();

    for (const Overlay::Piece& piece : overlay->pieces) {
      const std::vector<Layer>& layers = overlay->layer_sets[piece.layers];
      if (layers.empty() || layers.back() != own_layer) continue;
      std::array<Vertex, 3> part = CornersAt(piece.vertices, overlay->vertices);
      for (Vertex& at : part) at.z = HeightAt(corners[0], corners[1], corners[2], {at.x, at.y});
      Triangle triangle = whole;
      if (auto status = regions_.Mark(layers, triangle); !status.ok()) return status;
      AppendTriangle(part, triangle, result_);
    }
    return absl::OkStatus();
  }

  Regions& regions_;
  std::vector<std::pair<const Outline*, Layer>> loops_;
  BoxTree tree_;  // Of `loops_`.
  Surface result_;
};

}  // namespace

absl::StatusOr<Mesh> BuildMesh(const std::vector<Face>& faces, const Markings& markings) {
  if (auto status = CheckLimits(faces, markings); !status.ok()) return status;
  auto regions = Regions::Create(markings);
  if (!regions.ok()) return regions.status();
  auto joined = JoinFaces(faces);
  if (!joined.ok()) return joined.status();
  // Simplifying first leaves fewer sides to cut, and each cut is rounded.
  Surface surface = Simplify(*std::move(joined));
  if (!regions->areas().empty()) {
    auto cut = RegionCutter(*regions).Cut(std::move(surface));
    if (!cut.ok()) return cut.status();
    surface = Simplify(*std::move(cut));
  }
  return Mesh(std::move(surface.vertices), std::move(surface.triangles), regions->gate_sets());
}

}  // namespace belfry::ground
