#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "pathfinding/graph.h"

namespace belfry::pathfinding {

// The ALT heuristic for A*: each node's distance from a few far-flung landmarks, which by the
// triangle inequality bounds the distance between any two nodes. Closing a way makes no route
// shorter, so the bounds hold whatever is closed. Each connected component has its own landmarks.
class Landmarks {
 public:
  static constexpr int kCount = 16;

  // One number for each landmark, in one cache line.
  struct alignas(64) Distances : std::array<int32_t, kCount> {};

  // What the bounds need to know of a goal that some links lead to.
  struct Goal {
    Distances nearest;
    Distances furthest;
  };

  // The distances are measured over both graphs. Between them they must have the reverse of each
  // of `graph`'s links.
  struct Graphs {
    const Graph& graph;
    const Graph& extra;
  };

  Landmarks() = default;
  Landmarks(const Graphs& graphs, const WaySets& sets);

  // Measures from one landmark again, without these ways. The bounds are then tighter, but hold
  // only while the ways are closed.
  void Remeasure(int landmark, const Graphs& graphs, const ClosedWays& closed);

  // Each of `exits` leads from its `to` to the goal.
  Goal GoalAfter(std::span<const Link> exits) const;

  // A lower bound of the cost from a node to the goal. It is consistent, as A* needs.
  int32_t Bound(NodeIndex node, const Goal& goal) const {
    const Distances& here = distances_[node];
    int32_t bound = 0;
    for (int i = 0; i < kCount; ++i) {
      bound = std::max(bound, std::max(goal.nearest[i] - here[i], here[i] - goal.furthest[i]));
    }
    return bound;
  }

 private:
  std::array<std::vector<NodeIndex>, kCount> landmarks_;  // One in each component.
  std::vector<Distances> distances_;
};

}  // namespace belfry::pathfinding
