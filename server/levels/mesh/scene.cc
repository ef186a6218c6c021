#include "levels/mesh/scene.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

namespace belfry::levels {
namespace {

// A polygon that is being cut into triangles.
class EarClipper {
 public:
  EarClipper(const std::vector<Vec3>& vertices, std::span<const uint32_t> corners)
      : vertices_(vertices), ring_(corners.begin(), corners.end()) {
    for (size_t i = 2; i < ring_.size(); ++i) {
      normal_ = normal_ + Cross(At(i - 1) - At(0), At(i) - At(0));
    }
  }

  bool done() const { return ring_.size() < 3; }

  // A polygon that crosses itself may have no ear. What is left of it then becomes a fan.
  std::array<uint32_t, 3> Clip() {
    for (size_t tried = 0; has_ears_ && !IsEar(first_); ++first_) {
      has_ears_ = ++tried < ring_.size();
    }
    first_ %= ring_.size();
    const size_t tip = (first_ + 1) % ring_.size();
    const std::array ear = {ring_[first_], ring_[tip], ring_[(tip + 1) % ring_.size()]};
    ring_.erase(ring_.begin() + static_cast<ptrdiff_t>(tip));
    return ear;
  }

 private:
  Vec3 At(size_t corner) const { return vertices_[ring_[corner % ring_.size()]]; }
  double Turn(Vec3 a, Vec3 b, Vec3 c) const { return Dot(Cross(b - a, c - a), normal_); }

  bool IsEar(size_t first) const {
    const Vec3 a = At(first);
    const Vec3 b = At(first + 1);
    const Vec3 c = At(first + 2);
    return Turn(a, b, c) > 0 && std::ranges::none_of(ring_, [&](uint32_t vertex) {
             const Vec3 p = vertices_[vertex];
             return p != a && p != b && p != c && Turn(c, a, p) >= 0 && Turn(a, b, p) >= 0 &&
                    Turn(b, c, p) >= 0;
           });
  }

  const std::vector<Vec3>& vertices_;
  std::vector<uint32_t> ring_;
  Vec3 normal_;
  size_t first_ = 0;
  bool has_ears_ = true;
};

}  // namespace

Scene::NameIndex Scene::AddName(std::string name) {
  names.push_back(std::move(name));
  return static_cast<NameIndex>(names.size() - 1);
}

Scene::NodeIndex Scene::AddNode(NameIndex name, NodeIndex parent) {
  nodes.push_back({name, parent});
  return static_cast<NodeIndex>(nodes.size() - 1);
}

void Scene::AddFace(std::span<const uint32_t> corners, uint32_t part) {
  if (corners.size() == 3) {
    triangles.push_back({{corners[0], corners[1], corners[2]}, part});
    return;
  }
  for (EarClipper polygon(vertices, corners); !polygon.done();) {
    triangles.push_back({polygon.Clip(), part});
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
