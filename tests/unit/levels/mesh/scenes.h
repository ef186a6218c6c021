#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "levels/mesh/geometry.h"
#include "levels/mesh/read_scene.h"

namespace belfry::levels::mesh_test {

using FileMap = std::map<std::string, std::string>;

inline Result<Scene> Read(const std::string& path, const std::string& bytes, FileMap others = {}) {
  others[path] = bytes;
  MemoryFiles files(std::move(others));
  return ReadScene(path, files);
}

// As "file:line: message", or "read" if it is no error.
template <typename T>
std::string FaultOf(const Result<T>& result) {
  if (result.ok()) return "read";
  const Error& error = result.error();
  return error.where.file + ":" + std::to_string(error.where.line) + ": " + error.message;
}

inline std::vector<Facet> FacetsOf(const Result<Scene>& scene) {
  EXPECT_EQ(FaultOf(scene), "read");
  if (!scene.ok()) return {};
  const std::vector<PartUse> uses(scene->parts.size());
  return GeometryOf(*scene, ToMillimetres(1000, UpAxis::kY), uses, ground::kUsualCost)->facets;
}

// Each as "x,y,z x,y,z x,y,z" in millimetres, with z up.
inline std::vector<std::string> TrianglesOf(const Result<Scene>& scene) {
  std::vector<std::string> triangles;
  for (const Facet& facet : FacetsOf(scene)) {
    std::string& text = triangles.emplace_back();
    for (const auto [x, y, z] : facet.corners) {
      text += (text.empty() ? "" : " ") + std::to_string(x) + "," + std::to_string(y) + "," +
              std::to_string(z);
    }
  }
  return triangles;
}

// For each triangle, as "node/node:material".
inline std::vector<std::string> NamesOf(const Scene& scene) {
  std::vector<std::string> names;
  for (const Scene::Triangle& triangle : scene.triangles) {
    const Scene::Part& part = scene.parts[triangle.part];
    std::string& text = names.emplace_back(":" + scene.names[part.material]);
    for (auto node = part.node; node != Scene::kNoNode; node = scene.nodes[node].parent) {
      text.insert(0, scene.names[scene.nodes[node].name] + (node == part.node ? "" : "/"));
    }
  }
  return names;
}

}  // namespace belfry::levels::mesh_test
