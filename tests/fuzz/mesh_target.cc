#include <algorithm>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "fuzz/inputs.h"
#include "fuzz/level_files.h"
#include "fuzz/properties.h"
#include "fuzz/target.h"
#include "levels/mesh/bake/bake_file.h"
#include "levels/mesh/geometry.h"
#include "levels/mesh/read_scene.h"

namespace belfry::fuzz {
namespace {

using levels::Scene;

constexpr uint64_t kSourceHash = 1;

void CheckScene(const Scene& scene) {
  Require(!scene.triangles.empty(), "a scene has a triangle");
  for (size_t at = 0; at < scene.nodes.size(); ++at) {
    const Scene::Node& node = scene.nodes[at];
    Require(node.name < scene.names.size(), "a node's name exists");
    Require(node.parent == Scene::kNoNode || node.parent < at, "a node follows its parent");
  }
  for (const Scene::Part& part : scene.parts) {
    Require(part.node == Scene::kNoNode || part.node < scene.nodes.size(), "a part's node exists");
    Require(part.material < scene.names.size(), "a part's material exists");
  }
  for (const Scene::Triangle& triangle : scene.triangles) {
    Require(triangle.part < scene.parts.size(), "a triangle's part exists");
    Require(std::ranges::max(triangle.vertices) < scene.vertices.size(), "its vertices exist");
  }
  for (const Scene::Anchor& anchor : scene.anchors) {
    Require(anchor.node < scene.nodes.size(), "an anchor's node exists");
  }
}

bool FeedBake(const std::string& text) {
  const auto bake = levels::ParseBake(text, kSourceHash);
  const auto* faces = std::get_if<std::vector<levels::BakedFace>>(&bake);
  if (faces == nullptr) return false;
  Require(levels::ParseBake(FormatBake(*faces, kSourceHash), kSourceHash) == bake,
          "a bake reads back as it was written");
  return true;
}

bool FeedMesh(std::string_view bytes) {
  const LevelFiles files(bytes);
  if (files.first == "bake") return FeedBake(files.texts.at(files.first));
  levels::MemoryFiles memory(files.texts);
  const levels::Result<Scene> scene = ReadScene(files.first, memory);
  if (!scene.ok()) {
    files.CheckError(scene.error());
    return false;
  }
  CheckScene(*scene);
  const std::vector<levels::PartUse> uses(scene->parts.size());
  const levels::Result<levels::Geometry> geometry =
      GeometryOf(*scene, ToMillimetres(1000, levels::UpAxis::kY), uses, ground::kUsualCost);
  if (!geometry.ok()) CheckMessage(geometry.error().message);
  return geometry.ok();
}

std::string LittleEndian(size_t number) {
  std::string bytes;
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

// A binary glTF of one triangle.
std::string SampleGlb() {
  std::string json = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36}]})";
  json.resize((json.size() + 3) / 4 * 4, ' ');
  std::string floats;
  for (const size_t is_one : {0, 0, 0, 0, 0, 1, 1, 0, 0})
    floats += LittleEndian(is_one * 0x3F800000);
  const std::string chunks = LittleEndian(json.size()) + "JSON" + json +
                             LittleEndian(floats.size()) + "BIN" + '\0' + floats;
  return "glTF" + LittleEndian(2) + LittleEndian(12 + chunks.size()) + chunks;
}

Inputs MeshSeeds() {
  Inputs seeds = FilesIn("tests/fuzz/seeds/mesh");
  seeds["a binary glTF"] = "--- a.glb\n" + SampleGlb();
  const levels::BakedFace face = {.corners = {{0, 0, 0}, {1000, 0, 0}, {0, 1000, 50}}};
  seeds["a bake"] = "--- bake\n" + FormatBake(std::vector{face}, kSourceHash);
  return seeds;
}

}  // namespace

const Target kMesh = {FeedMesh, MeshSeeds};

}  // namespace belfry::fuzz
