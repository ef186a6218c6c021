#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "belfry/map.h"
#include "belfry/types.h"

namespace belfry {

// The walkable ground of one space. Client::GetGround gives its triangles.
struct Level {
  std::string id;
  std::string space;
  std::string data_json;
  uint32_t vertex_count = 0;
  uint32_t triangle_count = 0;
  Box bounds;  // Of its ground and its tile maps.
};

struct LevelList {
  std::vector<Level> levels;  // In order of space.
  uint64_t version = 0;       // While it is the same, so are the levels and their ground.
};

// A navigation mesh. It already keeps the level's `agent_radius_mm` from the walls.
struct Ground {
  // Millimetres, z up.
  struct Vertex {
    int32_t x = 0;
    int32_t y = 0;
    int32_t z = 0;

    bool operator==(const Vertex&) const = default;
  };
  // Those that share two vertices are neighbours. Those of several storeys may overlap.
  struct Triangle {
    std::array<uint32_t, 3> vertices{};  // Anticlockwise from above.
    uint32_t cost_percent = 100;         // What its length counts for when a route is chosen.

    bool operator==(const Triangle&) const = default;
  };

  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;
  // By a gate's id, the triangles that are walkable only while it is open, in ascending order.
  std::map<std::string, std::vector<uint32_t>> gated;
  uint64_t version = 0;  // As in LevelList.
};

// An area of a level that is walkable only while it is open.
struct Gate {
  std::string id;  // The pieces of one gate have the same.
  std::string space;
  std::vector<Room::Corner> outline;
  std::optional<Room::Height> height;  // Unset for any.
  std::string data_json;
};

// A way that can close: a gate, or a road or a door with a `when`.
struct Way {
  std::variant<std::monostate, Gate, Road> kind;  // The first is for one newer than this SDK.
  bool open = false;

  // Each is null for another kind.
  const Gate* gate() const { return std::get_if<Gate>(&kind); }
  const Road* road() const { return std::get_if<Road>(&kind); }
};

}  // namespace belfry
