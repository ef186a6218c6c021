#include "codec/levels/encode_ground.h"

#include <algorithm>
#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "codec/encode.h"

namespace belfry::codec {
namespace {

// The usual sizes on the wire.
constexpr size_t kBytesPerVertexAndTriangle = 20;
constexpr size_t kBytesPerIndex = 4;

void EncodeBounds(const content::World& world, const content::Level& level, v1::Box& out) {
  const std::span<const ground::Vertex> vertices = level.mesh->vertices();
  base::Point min{vertices[0].x, vertices[0].y, vertices[0].z, level.space};
  base::Point max = min;
  for (const auto [x, y, z] : vertices) {
    min = {std::min(min.x, x), std::min(min.y, y), std::min(min.z, z), level.space};
    max = {std::max(max.x, x), std::max(max.y, y), std::max(max.z, z), level.space};
  }
  Encode(world, min, *out.mutable_min());
  Encode(world, max, *out.mutable_max());
}

// Gathers the triangles of one page that are in gates, by the gates' ids.
class GatedTriangles {
 public:
  // Returns the bytes that it adds.
  size_t Add(const std::string& gate_id, ground::TriangleIndex triangle) {
    const auto [found, is_new] = by_id_.try_emplace(gate_id);
    auto& triangles = *found->second.mutable_triangles();
    if (is_new || *triangles.rbegin() != triangle) triangles.Add(triangle);  // Pieces may overlap.
    return kBytesPerIndex + (is_new ? gate_id.size() : 0);
  }

  void MoveTo(v1::GetGroundResponse& response) {
    for (auto& [id, gated] : by_id_) {
      gated.set_gate_id(std::string(id));
      *response.add_gated() = std::move(gated);
    }
  }

 private:
  std::map<std::string_view, v1::GetGroundResponse::Gated> by_id_;
};

}  // namespace

void Encode(const content::World& world, const content::Level& level, v1::Level& out) {
  out.set_id(level.id);
  out.set_space(world.spaces[level.space]);
  out.set_data_json(level.data);
  out.set_vertex_count(level.mesh->vertices().size());
  out.set_triangle_count(level.mesh->triangles().size());
  if (out.vertex_count() > 0) EncodeBounds(world, level, *out.mutable_bounds());
}

size_t CountGround(const ground::Mesh& mesh) {
  return std::max(mesh.vertices().size(), mesh.triangles().size());
}

v1::GetGroundResponse EncodeGround(const content::World& world, const ground::Mesh& mesh,
                                   const IndexPage& page) {
  v1::GetGroundResponse response;
  GatedTriangles gated;
  response.set_version(world.digest);
  response.set_next_page_token(page.Fill([&](size_t index) {
    size_t bytes = kBytesPerVertexAndTriangle;
    if (index < mesh.vertices().size()) {
      const auto [x, y, z] = mesh.vertices()[index];
      for (const int32_t coordinate : {x, y, z}) response.add_vertices_mm(coordinate);
    }
    if (index >= mesh.triangles().size()) return bytes;
    const ground::Triangle& triangle = mesh.triangles()[index];
    for (const ground::VertexIndex vertex : triangle.vertices) response.add_triangles(vertex);
    response.add_cost_percent(triangle.cost);
    for (const ground::GateIndex gate : mesh.gate_sets()[triangle.gates]) {
      bytes += gated.Add(world.gates[gate].id, index);
    }
    return bytes;
  }));
  gated.MoveTo(response);
  return response;
}

}  // namespace belfry::codec
