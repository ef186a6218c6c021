#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "levels/mesh/vec3.h"

namespace belfry::levels {

// Each counts every instance of a mesh or a scene.
inline constexpr size_t kMaxSceneTriangles = 5'000'000;
inline constexpr size_t kMaxSceneVertices = 15'000'000;
inline constexpr size_t kMaxSceneNodes = 1'000'000;

inline constexpr size_t kMaxFaceCorners = 1000;

// What a mesh file holds, in the file's own units and axes, with every node's transform applied.
struct Scene {
  using NameIndex = uint32_t;
  using NodeIndex = uint32_t;
  static constexpr NodeIndex kNoNode = std::numeric_limits<NodeIndex>::max();

  // An object, a group, a node or a mesh.
  struct Node {
    NameIndex name = 0;
    NodeIndex parent = kNoNode;  // Before it in `nodes`.
  };

  // The triangles of one node that have one material.
  struct Part {
    NodeIndex node = kNoNode;
    NameIndex material = 0;
  };

  // A face with more corners is held as a fan, even if it is concave. To cut it properly is slow,
  // so GeometryOf does that, and only for the faces that count.
  struct Triangle {
    std::array<uint32_t, 3> vertices{};  // Anticlockwise from the front, except in a navmesh.
    uint32_t part = 0;
    bool continues_face = false;  // It is of the same face as the triangle before it.
  };

  // A node that only marks a place.
  struct Anchor {
    NodeIndex node = 0;
    Vec3 at;
    Vec3 forward;
  };

  std::vector<std::string> names = {""};
  std::vector<Node> nodes;
  std::vector<Part> parts;
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  std::vector<Anchor> anchors;
  bool is_navmesh = false;  // The format holds nothing else.

  NameIndex AddName(std::string name);
  NodeIndex AddNode(NameIndex name, NodeIndex parent);

  // Adds a polygon, which may be concave, as triangles of `part`.
  void AddFace(std::span<const uint32_t> corners, uint32_t part);

  // Which limit it would be past with this much more. Empty if none.
  std::string SizeProblem(size_t more_vertices = 0, size_t more_triangles = 0) const;
};

}  // namespace belfry::levels
