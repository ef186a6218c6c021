#include "levels/mesh/scene.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

namespace belfry::levels {

Scene::NameIndex Scene::AddName(std::string name) {
  names.push_back(std::move(name));
  return static_cast<NameIndex>(names.size() - 1);
}

Scene::NodeIndex Scene::AddNode(NameIndex name, NodeIndex parent) {
  nodes.push_back({name, parent});
  return static_cast<NodeIndex>(nodes.size() - 1);
}

void Scene::AddFace(std::span<const uint32_t> corners, uint32_t part) {
  for (size_t i = 2; i < corners.size(); ++i) {
    triangles.push_back({{corners[0], corners[i - 1], corners[i]}, part, i > 2});
  }
}

std::string Scene::SizeProblem(size_t more_vertices, size_t more_triangles) const {
  const auto over = [](size_t limit, const char* things) {
    return absl::StrCat("this mesh has more than the limit of ", limit, " ", things,
                        "; export only what people walk on or into, such as its collision shapes");
  };
  const auto exceeds = [](size_t count, size_t more, size_t limit) {
    return more > limit || count + more > limit;
  };
  if (exceeds(triangles.size(), more_triangles, kMaxSceneTriangles)) {
    return over(kMaxSceneTriangles, "triangles");
  }
  if (exceeds(vertices.size(), more_vertices, kMaxSceneVertices)) {
    return over(kMaxSceneVertices, "vertices");
  }
  if (std::max(nodes.size(), parts.size()) > kMaxSceneNodes) return over(kMaxSceneNodes, "objects");
  return "";
}

}  // namespace belfry::levels
