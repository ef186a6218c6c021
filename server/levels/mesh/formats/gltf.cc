#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "levels/mesh/formats/formats.h"
#include "levels/mesh/formats/gltf_model.h"

namespace belfry::levels {
namespace gltf {
namespace {

// Each of the three may be empty.
Transform3 Compose(std::span<const double> translation, std::span<const double> rotation,
                   std::span<const double> scale) {
  Transform3 transform;
  for (size_t i = 0; i < 3; ++i) {
    Vec3& axis = transform.axes[i];
    if (!rotation.empty()) {
      const Vec3 vector = {rotation[0], rotation[1], rotation[2]};
      const double norm = Dot(vector, vector) + rotation[3] * rotation[3];
      const Vec3 twice = Cross(vector, axis) * (norm > 0 ? 2 / norm : 0);
      axis = axis + twice * rotation[3] + Cross(vector, twice);
    }
    if (!scale.empty()) axis = axis * scale[i];
  }
  if (!translation.empty()) transform.origin = {translation[0], translation[1], translation[2]};
  return transform;
}

Transform3 TransformOf(const tinygltf::Node& node) {
  for (const auto& [numbers, size] : {std::pair{&node.matrix, 16},
                                      {&node.translation, 3},
                                      {&node.rotation, 4},
                                      {&node.scale, 3}}) {
    if (numbers->empty() || std::ssize(*numbers) == size) continue;
    Refuse("the transform of the node " + base::Quoted(node.name) + " has the wrong length");
  }
  if (node.matrix.empty()) return Compose(node.translation, node.rotation, node.scale);
  const auto column = [&](size_t at) {
    return Vec3{node.matrix[at], node.matrix[at + 1], node.matrix[at + 2]};
  };
  return {{column(0), column(4), column(8)}, column(12)};
}

// Where a node's mesh is, relative to the node: once, unless it has EXT_mesh_gpu_instancing.
std::vector<Transform3> InstancesOf(const tinygltf::Model& model, const tinygltf::Node& node) {
  const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
  if (extension == node.extensions.end() || !extension->second.Has("attributes")) return {{}};
  const tinygltf::Value& attributes = extension->second.Get("attributes");

  constexpr std::array<std::pair<const char*, size_t>, 3> kColumns = {
      {{"TRANSLATION", 3}, {"ROTATION", 4}, {"SCALE", 3}}};
  std::array<std::vector<double>, 3> columns;
  size_t count = 0;
  for (size_t i = 0; i < columns.size(); ++i) {
    const auto [name, width] = kColumns[i];
    if (!attributes.Has(name)) continue;
    const int accessor = attributes.Get(name).GetNumberAsInt();
    const size_t rows = ItemAt(model.accessors, accessor, "accessor").count;
    if (rows == 0 || rows > kMaxSceneNodes || (count != 0 && rows != count)) {
      Refuse(absl::StrCat("the node ", base::Quoted(node.name), " must have 1 to ", kMaxSceneNodes,
                          " instances, and as many of each attribute"));
    }
    columns[i] = ReadAccessor(model, accessor, width);
    count = rows;
  }
  std::vector<Transform3> instances(std::max<size_t>(count, 1));
  for (size_t row = 0; row < count; ++row) {
    const auto cell = [&](size_t i) {
      const std::span<const double> column = columns[i];
      const size_t width = kColumns[i].second;
      return column.empty() ? column : column.subspan(row * width, width);
    };
    instances[row] = Compose(cell(0), cell(1), cell(2));
  }
  return instances;
}

// A primitive in its mesh's own coordinates, with only the vertices that it uses.
struct Primitive {
  std::vector<Vec3> vertices;
  std::vector<std::array<uint32_t, 3>> triangles;
};

std::array<size_t, 3> CornersOf(int mode, size_t triangle) {
  if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {triangle + 1, triangle + 2, 0};
  if (mode == TINYGLTF_MODE_TRIANGLES) return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
  return {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
}

class SceneReader {
 public:
  explicit SceneReader(const tinygltf::Model& model) : model_(model) {
    for (const auto& material : model.materials)
      materials_.push_back(scene_.AddName(material.name));
    for (const auto& mesh : model.meshes) mesh_names_.push_back(scene_.AddName(mesh.name));
  }

  Scene Read() && {
    struct Visit {
      int node = 0;
      Scene::NodeIndex parent = Scene::kNoNode;
      Transform3 to_scene;
    };
    std::vector<Visit> stack;
    const std::vector<int> roots = Roots();
    for (const int root : std::views::reverse(roots)) stack.push_back({root});
    std::vector<bool> visited(model_.nodes.size());
    while (!stack.empty()) {
      const Visit visit = stack.back();
      stack.pop_back();
      const tinygltf::Node& node = ItemAt(model_.nodes, visit.node, "node");
      if (visited[visit.node]) {
        Refuse("the node " + base::Quoted(node.name) + " is inside itself, or has two parents");
      }
      visited[visit.node] = true;
      const Transform3 to_scene = TransformOf(node).Then(visit.to_scene);
      const Scene::NodeIndex added = AddNode(node, visit.parent, to_scene);
      for (const int child : std::views::reverse(node.children)) {
        stack.push_back({child, added, to_scene});
      }
    }
    return std::move(scene_);
  }

 private:
  std::vector<int> Roots() const {
    if (model_.scenes.empty()) Refuse("this file has no scene");
    return ItemAt(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes;
  }

  Scene::NodeIndex AddNode(const tinygltf::Node& node, Scene::NodeIndex parent,
                           const Transform3& to_scene) {
    CheckSize(0, 0);
    const Scene::NodeIndex added = scene_.AddNode(scene_.AddName(node.name), parent);
    if (node.mesh < 0 && node.camera < 0 && node.children.empty()) {
      scene_.anchors.push_back({added, to_scene.origin, to_scene.axes[2]});
    }
    if (node.mesh < 0 || node.skin >= 0) return added;  // A skinned mesh is a character.

    const tinygltf::Mesh& mesh = ItemAt(model_.meshes, node.mesh, "mesh");
    const Scene::NodeIndex mesh_node = scene_.AddNode(mesh_names_[node.mesh], added);
    const std::vector<Transform3> instances = InstancesOf(model_, node);
    for (const tinygltf::Primitive& source : mesh.primitives) {
      const Primitive& primitive = PrimitiveOf(source);
      CheckSize(primitive.vertices.size() * instances.size(),
                primitive.triangles.size() * instances.size());
      scene_.parts.push_back(
          {mesh_node, source.material < 0 ? 0 : ItemAt(materials_, source.material, "material")});
      if (primitive.triangles.empty()) continue;
      for (const Transform3& instance : instances) AddInstance(primitive, instance.Then(to_scene));
    }
    return added;
  }

  void AddInstance(const Primitive& primitive, const Transform3& to_scene) {
    const auto first = static_cast<uint32_t>(scene_.vertices.size());
    const auto part = static_cast<uint32_t>(scene_.parts.size() - 1);
    const bool mirrors = to_scene.mirrors();
    for (const Vec3 vertex : primitive.vertices) scene_.vertices.push_back(to_scene(vertex));
    for (auto [a, b, c] : primitive.triangles) {
      if (mirrors) std::swap(b, c);
      scene_.triangles.push_back({{first + a, first + b, first + c}, part});
    }
  }

  // Empty for points and lines.
  const Primitive& PrimitiveOf(const tinygltf::Primitive& source) {
    const auto [found, is_new] = primitives_.try_emplace(&source);
    const auto position = source.attributes.find("POSITION");
    if (is_new && position != source.attributes.end() && source.mode >= TINYGLTF_MODE_TRIANGLES) {
      found->second = Decode(source, position->second);
    }
    return found->second;
  }

  Primitive Decode(const tinygltf::Primitive& source, int position_accessor) {
    const std::vector<double>& positions = PositionsOf(position_accessor);
    std::vector<double> indices(source.indices < 0 ? positions.size() / 3 : 0);
    std::iota(indices.begin(), indices.end(), 0);
    if (source.indices >= 0) indices = ReadAccessor(model_, source.indices, 1);
    const size_t count = source.mode == TINYGLTF_MODE_TRIANGLES
                             ? indices.size() / 3
                             : std::max<size_t>(indices.size(), 2) - 2;
    CheckSize(0, count);

    Primitive primitive;
    absl::flat_hash_map<size_t, uint32_t> renumbered;
    const auto vertex = [&](size_t corner) {
      const size_t at = 3 * ToIndex(indices[corner], positions.size() / 3);
      const auto [found, is_new] = renumbered.try_emplace(at, primitive.vertices.size());
      if (is_new)
        primitive.vertices.push_back({positions[at], positions[at + 1], positions[at + 2]});
      return found->second;
    };
    for (size_t triangle = 0; triangle < count; ++triangle) {
      const auto [a, b, c] = CornersOf(source.mode, triangle);
      primitive.triangles.push_back({vertex(a), vertex(b), vertex(c)});
    }
    return primitive;
  }

  // Primitives often share one accessor.
  const std::vector<double>& PositionsOf(int accessor) {
    const auto [found, is_new] = positions_.try_emplace(accessor);
    if (is_new) {
      const size_t count = ItemAt(model_.accessors, accessor, "accessor").count;
      positions_read_ += std::min(count, kMaxSceneVertices + 1);
      if (positions_read_ > kMaxSceneVertices) CheckSize(positions_read_, 0);
      found->second = ReadAccessor(model_, accessor, 3);
    }
    return found->second;
  }

  void CheckSize(size_t more_vertices, size_t more_triangles) const {
    std::string problem = scene_.SizeProblem(more_vertices, more_triangles);
    if (!problem.empty()) Refuse(std::move(problem));
  }

  const tinygltf::Model& model_;
  Scene scene_;
  std::vector<Scene::NameIndex> materials_;
  std::vector<Scene::NameIndex> mesh_names_;
  std::map<const tinygltf::Primitive*, Primitive> primitives_;
  std::map<int, std::vector<double>> positions_;
  size_t positions_read_ = 0;
};

}  // namespace
}  // namespace gltf

Result<Scene> ReadGltf(const std::filesystem::path& path, std::string_view bytes, Files& files) {
  try {
    tinygltf::Model model;
    gltf::LoadModel(path, bytes, files, model);
    return gltf::SceneReader(model).Read();
  } catch (gltf::Refusal& refusal) {
    if (refusal.error.where.file.empty()) refusal.error.where.file = path.string();
    return std::move(refusal.error);
  }
}

}  // namespace belfry::levels
