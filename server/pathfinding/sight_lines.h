#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "pathfinding/visibility.h"

namespace belfry::pathfinding {

// How many pairs of one mesh's nodes may be in view of each other. Each takes up to 24 bytes.
inline constexpr size_t kMaxSightLines = 40'000'000;

// A link, and where it starts.
struct Edge {
  NodeIndex from = 0;
  Link link;

  Link reversed() const { return {from, link.cost, link.ways}; }
};

// The straight walks between the nodes of meshes.
struct SightLines {
  std::vector<Edge> two_way;  // Those that a best route may take.

  // Those that end at a corner without being tangent to it. No route takes them, but without them a
  // corner would seem further from a landmark than it is.
  std::vector<Edge> for_landmarks;

  // Adds those of one mesh. Returns false if it has more than kMaxSightLines.
  bool Add(const Visibility& visibility, std::span<const Node> nodes, WaySets& sets);

  // Drops each line from a border point for which it is cheaper to go along the border first. As in
  // Snell's law, those that are left leave the cheaper ground at a steep angle.
  void DropDominated(std::span<const Node> nodes);
};

}  // namespace belfry::pathfinding
