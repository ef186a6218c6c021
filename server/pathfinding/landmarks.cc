#include "pathfinding/landmarks.h"

#include <boost/pending/disjoint_sets.hpp>
#include <functional>
#include <limits>
#include <queue>

namespace belfry::pathfinding {
namespace {

// Distances stop here, at 700 km, so that no sum or difference of three overflows.
constexpr int32_t kFar = std::numeric_limits<int32_t>::max() / 3;

// Dijkstra's algorithm, from each source in turn.
std::vector<int32_t> DistancesFrom(std::span<const NodeIndex> sources,
                                   const Landmarks::Graphs& graphs, const ClosedWays& closed) {
  std::vector<int32_t> distances(graphs.graph.owner_count(), kFar);
  std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> queue;
  const auto relax = [&](NodeIndex node, int64_t distance) {
    distances[node] = static_cast<int32_t>(distance);
    queue.push(distance << 32 | node);
  };
  const auto expand = [&](std::span<const Link> links, int64_t distance) {
    for (const auto& [to, cost, ways] : links) {
      if (distance + cost < distances[to] && !closed.Block(ways)) relax(to, distance + cost);
    }
  };
  for (const NodeIndex source : sources) {
    for (relax(source, 0); !queue.empty();) {
      const auto distance = static_cast<int64_t>(queue.top() >> 32);
      const auto node = static_cast<NodeIndex>(queue.top());
      queue.pop();
      if (distance > distances[node]) continue;
      expand(graphs.graph[node], distance);
      expand(graphs.extra[node], distance);
    }
  }
  return distances;
}

// The nodes of each connected component that has any link.
std::vector<std::vector<NodeIndex>> LinkedComponentsOf(const Graph& graph) {
  boost::disjoint_sets_with_storage<> sets(graph.owner_count());
  for (NodeIndex node = 0; node < graph.owner_count(); ++node) {
    for (const Link& link : graph[node]) sets.union_set(node, link.to);
  }
  std::vector<std::vector<NodeIndex>> components(graph.owner_count());
  for (NodeIndex node = 0; node < graph.owner_count(); ++node) {
    components[sets.find_set(node)].push_back(node);
  }
  std::erase_if(components, [](const auto& nodes) { return nodes.size() < 2; });
  return components;
}

}  // namespace

// Each landmark is the node furthest from those before it.
Landmarks::Landmarks(const Graphs& graphs, const WaySets& sets)
    : distances_(graphs.graph.owner_count()) {
  const std::vector<std::vector<NodeIndex>> components = LinkedComponentsOf(graphs.graph);
  std::vector<NodeIndex> anywhere;
  anywhere.reserve(components.size());
  for (const std::vector<NodeIndex>& nodes : components) anywhere.push_back(nodes.front());
  std::vector<int32_t> from_nearest = DistancesFrom(anywhere, graphs, {sets});
  for (int i = 0; i < kCount; ++i) {
    for (const std::vector<NodeIndex>& nodes : components) {
      landmarks_[i].push_back(
          std::ranges::max(nodes, {}, [&](NodeIndex node) { return from_nearest[node]; }));
    }
    Remeasure(i, graphs, {sets});
    for (NodeIndex node = 0; node < distances_.size(); ++node) {
      from_nearest[node] = std::min(i == 0 ? kFar : from_nearest[node], distances_[node][i]);
    }
  }
}

void Landmarks::Remeasure(int landmark, const Graphs& graphs, const ClosedWays& closed) {
  const std::vector<int32_t> measured = DistancesFrom(landmarks_[landmark], graphs, closed);
  for (NodeIndex node = 0; node < measured.size(); ++node) {
    distances_[node][landmark] = measured[node];
  }
}

Landmarks::Goal Landmarks::GoalAfter(std::span<const Link> exits) const {
  Goal goal;
  goal.nearest.fill(2 * kFar);
  goal.furthest.fill(-kFar);
  for (const Link& exit : exits) {
    const Distances& there = distances_[exit.to];
    const auto cost = static_cast<int32_t>(std::min<uint32_t>(exit.cost, kFar));
    for (int i = 0; i < kCount; ++i) {
      goal.nearest[i] = std::min(goal.nearest[i], there[i] + cost);
      goal.furthest[i] = std::max(goal.furthest[i], there[i] - cost);
    }
  }
  return goal;
}

}  // namespace belfry::pathfinding
