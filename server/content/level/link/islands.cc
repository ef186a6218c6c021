#include "content/level/link/islands.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>
#include <variant>

namespace belfry::content {
namespace {

// An island that is further than this from all ground with markers is not compared with it.
constexpr int64_t kNeighbourhoodMm = 20'000;

std::vector<std::array<ground::Vertex, 4>> ExtremesOfIslands(const ground::Mesh& mesh) {
  constexpr int32_t kFar = std::numeric_limits<int32_t>::max();
  constexpr std::array<ground::Vertex, 4> kNone = {{{kFar, 0}, {-kFar, 0}, {0, kFar}, {0, -kFar}}};
  std::vector<std::array<ground::Vertex, 4>> extremes(mesh.island_count(), kNone);
  for (const ground::Triangle& triangle : mesh.triangles()) {
    auto& [west, east, south, north] = extremes[triangle.island];
    for (const ground::VertexIndex index : triangle.vertices) {
      const ground::Vertex& at = mesh.vertices()[index];
      if (at.x < west.x) west = at;
      if (at.x > east.x) east = at;
      if (at.y < south.y) south = at;
      if (at.y > north.y) north = at;
    }
  }
  return extremes;
}

// The triangles of the islands to keep, in their order, with only the vertices that they use.
ground::Mesh OnlyIslands(const ground::Mesh& mesh, const std::vector<bool>& keep) {
  constexpr auto kUnused = std::numeric_limits<ground::VertexIndex>::max();
  std::vector<ground::VertexIndex> numbers(mesh.vertices().size(), kUnused);
  std::vector<ground::Vertex> vertices;
  std::vector<ground::Triangle> triangles;
  for (const ground::Triangle& triangle : mesh.triangles()) {
    if (!keep[triangle.island]) continue;
    for (ground::VertexIndex& vertex : triangles.emplace_back(triangle).vertices) {
      if (numbers[vertex] == kUnused) {
        numbers[vertex] = static_cast<ground::VertexIndex>(vertices.size());
        vertices.push_back(mesh.vertices()[vertex]);
      }
      vertex = numbers[vertex];
    }
  }
  return {std::move(vertices),
          std::move(triangles),
          {mesh.gate_sets().begin(), mesh.gate_sets().end()}};
}

// By island: those that are `marked`, and others that are neither raised above them nor sealed.
std::vector<bool> IslandsToKeep(const GroundDraft& ground, const ground::Mesh& mesh,
                                const std::vector<bool>& marked) {
  const int32_t step = std::get<MeshRules>(ground.document->rules).baking.step;
  const auto is_marked = [&](const ground::Triangle& one) { return bool{marked[one.island]}; };
  const auto is_raised = [&](const ground::Vertex& at) {
    const auto beside = mesh.Nearest({at.x, at.y, at.z}, kNeighbourhoodMm, is_marked);
    return beside && at.z - beside->point.z > step / 2;
  };
  const std::vector<std::array<ground::Vertex, 4>> extremes = ExtremesOfIslands(mesh);
  SealedIslands sealed(ground, mesh);
  std::vector<bool> keep = marked;
  for (uint32_t island = 0; island < keep.size(); ++island) {
    if (marked[island]) continue;
    keep[island] = !std::ranges::all_of(extremes[island], is_raised) && !sealed.Contains(island);
  }
  return keep;
}

}  // namespace

SealedIslands::SealedIslands(const GroundDraft& ground, const ground::Mesh& mesh)
    : ground_(ground), is_sealed_(mesh.island_count()) {
  if (!ground.baked_from.empty() && mesh.island_count() > 1) extremes_ = ExtremesOfIslands(mesh);
}

bool SealedIslands::Contains(uint32_t island) {
  if (extremes_.empty()) return false;
  std::optional<bool>& is_sealed = is_sealed_[island];
  if (is_sealed) return *is_sealed;
  const levels::Solids& solids = solids_ ? *solids_ : solids_.emplace(ground_.baked_from);
  const Point& origin = ground_.document->origin;
  const int32_t waist = std::get<MeshRules>(ground_.document->rules).baking.height / 2;
  const auto is_inside = [&](const ground::Vertex& at) {
    return solids.Contain({at.x - origin.x, at.y - origin.y, at.z - origin.z + waist});
  };
  return is_sealed.emplace(std::ranges::all_of(extremes_[island], is_inside));
}

void DropUnusedIslands(std::span<const MarkerIndex> markers, const GroundDraft& ground,
                       Level& level, World& world) {
  const auto triangles = level.mesh->triangles();
  std::vector<bool> marked(level.mesh->island_count());
  for (const MarkerIndex marker : markers) {
    const ground::TriangleIndex triangle = world.markers[marker].triangle;
    if (triangle != ground::kNoTriangle) marked[triangles[triangle].island] = true;
  }
  if (std::ranges::count(marked, true) == 0) return;
  const std::vector<bool> keep = IslandsToKeep(ground, *level.mesh, marked);
  if (std::ranges::count(keep, false) == 0) return;

  std::vector<ground::TriangleIndex> numbers;
  numbers.reserve(triangles.size());
  ground::TriangleIndex next = 0;
  for (const ground::Triangle& triangle : triangles) {
    numbers.push_back(keep[triangle.island] ? next++ : ground::kNoTriangle);
  }
  for (const MarkerIndex marker : markers) {
    ground::TriangleIndex& triangle = world.markers[marker].triangle;
    if (triangle != ground::kNoTriangle) triangle = numbers[triangle];
  }
  level.mesh = std::make_shared<const ground::Mesh>(OnlyIslands(*level.mesh, keep));
}

}  // namespace belfry::content
