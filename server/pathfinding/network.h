#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "pathfinding/cells.h"
#include "pathfinding/landmarks.h"
#include "pathfinding/layout.h"
#include "pathfinding/sight_lines.h"

namespace belfry::pathfinding {

// The roads and the walkable ground of a world as one graph. Its nodes are the markers, and then
// the points of each mesh at which a best route may turn. Roads link markers. On a mesh, nodes are
// linked where a straight walk joins them and only touches the corners at its ends, which makes a
// reduced visibility graph. So a cheapest path in it is an exact shortest route, at any angle.
// Immutable, so any thread may read it.
class Network {
 public:
  // The space whose mesh has more than kMaxSightLines.
  struct TooOpen {
    base::SpaceIndex space = 0;
  };

  static std::variant<std::shared_ptr<const Network>, TooOpen> Build(const Layout& layout);

  const Node& node(NodeIndex index) const { return nodes_[index]; }
  const Graph& graph() const { return graph_; }
  const Cells& cells() const { return cells_; }
  const WaySets& sets() const { return sets_; }
  const Landmarks& landmarks() const { return landmarks_; }
  Landmarks::Graphs landmark_graphs() const { return {graph_, landmark_links_}; }

  // Null if the space has no mesh.
  const Visibility* VisibilityIn(base::SpaceIndex space) const {
    return space < visibility_.size() ? visibility_[space].get() : nullptr;
  }

  // The links by which a best route may leave a node that it has come to by `arrival`, straight
  // from a point. Any other would leave a shortcut. At a corner they turn round the wall. At a
  // border point, one who comes over the cheaper ground leaves it.
  std::span<const Link> LinksOnward(const base::Point& from, const Link& arrival) const;

  // Cache misses dominate the cost of LinksOnward.
  [[gnu::always_inline]] void Prefetch(NodeIndex index) const {
    const std::span<const Link> links = graph_[index];
    __builtin_prefetch(&nodes_[index].after);
    __builtin_prefetch(links.data());
    __builtin_prefetch(links.data() + links.size());
  }

  // The road that one of the graph's links follows. Unset if it crosses the ground.
  std::optional<uint32_t> RoadOf(NodeIndex from, const Link& link) const;

 private:
  void AddMeshes(const Layout& layout);
  void BuildGraphs(const Layout& layout, const SightLines& lines);
  void SortLinksOfCorner(NodeIndex index);
  void SortLinksOfBorderPoint(NodeIndex index);

  std::vector<Node> nodes_;
  std::vector<std::unique_ptr<const Visibility>> visibility_;  // By space.
  WaySets sets_;
  Cells cells_;
  Graph graph_;           // A marker's roads come first among its links,
  Rows<uint32_t> roads_;  // and this has their indices.

  // The links that only the landmarks' distances use: one-way roads in reverse, and some sight
  // lines.
  Graph landmark_links_;
  Landmarks landmarks_;
};

}  // namespace belfry::pathfinding
